# Captures. In every diagram X is Black and O is White.

# A stone is taken when its last liberty is filled, and not before.
#
#   5 . . . . .
#   4 . . X . .
#   3 . X O . .
#   2 . . X . .
#   1 . . . . .
#     A B C D E
boardsize 5
clear_board
play b C4
play b B3
play b C2
play w C3
10 list_stones white
#? [C3]
play b D3
20 list_stones white
#? []
30 captures black
#? [1]
40 captures white
#? [0]

# A corner stone has two liberties, and a diagonal is not one of them.
#
#   5 . . . . .
#   4 . . . . .
#   3 . . . . .
#   2 X . . . .
#   1 O . . . .
#     A B C D E
boardsize 5
clear_board
play b A2
play w A1
play b B1
50 list_stones white
#? []

# A group shares its liberties and is taken whole. D2 touches it only at a corner, and stays.
#
#   5 . . . . .
#   4 . . . . .
#   3 . . . . .
#   2 X X X O .
#   1 O O O . .
#     A B C D E
boardsize 5
clear_board
play b A2
play b B2
play b C2
play w D2
play w A1
play w B1
play w C1
play b D1
60 list_stones white
#? [D2]
70 captures black
#? [3]
# The freed points can be played again.
80 is_legal w B1
#? [1]

# One move can take two separate groups.
#
#   5 . . . . .
#   4 . . . . .
#   3 . . . . .
#   2 O O . O O
#   1 X X . X X
#     A B C D E
boardsize 5
clear_board
play b A1
play b B1
play b D1
play b E1
play w A2
play w B2
play w D2
play w E2
play w C1
90 list_stones black
#? []
100 captures white
#? [4]

# An occupied point is closed to both players.
110 is_legal b C1
#? [0]
120 is_legal w C1
#? [0]
