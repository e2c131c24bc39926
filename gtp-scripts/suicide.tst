# Suicide is illegal, but captures are made first.

# A lone stone needs a liberty. Black may fill the point.
#
#   5 . . . . .
#   4 . . . . .
#   3 . . . . .
#   2 X . . . .
#   1 . X . . .
#     A B C D E
boardsize 5
clear_board
play b A2
play b B1
10 is_legal w A1
#? [0]
20 is_legal b A1
#? [1]

# A move may not fill its own group's last liberty.
#
#   5 . . . . .
#   4 . . . . .
#   3 . . . . .
#   2 X X . . .
#   1 O . X . .
#     A B C D E
boardsize 5
clear_board
play b A2
play b B2
play b C1
play w A1
30 is_legal w B1
#? [0]

# The same move is legal where it joins a group that has a liberty.
#
#   5 . . . . .
#   4 . . . . .
#   3 . . . . .
#   2 X X . . .
#   1 O . O . .
#     A B C D E
boardsize 5
clear_board
play b A2
play b B2
play w A1
play w C1
40 is_legal w B1
#? [1]

# A move that captures is never suicide: Black's only eye is its last liberty.
#
#   5 . . . . .
#   4 . . . . .
#   3 O O . . .
#   2 X X O . .
#   1 . X O . .
#     A B C D E
boardsize 5
clear_board
play b A2
play b B2
play b B1
play w A3
play w B3
play w C2
play w C1
50 is_legal b A1
#? [0]
60 is_legal w A1
#? [1]
play w A1
70 list_stones black
#? []

# With two eyes there is nothing to capture, so each of them is suicide for White.
#
#   5 . . . . .
#   4 . . . . .
#   3 O O O O O
#   2 X X X X O
#   1 . X . X O
#     A B C D E
boardsize 5
clear_board
play b A2
play b B2
play b C2
play b D2
play b B1
play b D1
play w A3
play w B3
play w C3
play w D3
play w E3
play w E2
play w E1
80 is_legal w A1
#? [0]
90 is_legal w C1
#? [0]
