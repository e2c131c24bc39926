# Ko: the very next move may not bring back the position before a one-stone capture.

# Black takes the ko at C3.
#
#   5 . . . . .
#   4 . X O . .
#   3 X O . O .
#   2 . X O . .
#   1 . . . . .
#     A B C D E
boardsize 5
clear_board
play b B4
play b A3
play b B2
play w C4
play w B3
play w D3
play w C2
play b C3
10 captures black
#? [1]
20 is_legal w B3
#? [0]
# Black may fill it.
30 is_legal b B3
#? [1]

# After a threat and its answer White may retake, and then Black has to wait.
play w E5
play b E1
40 is_legal w B3
#? [1]
play w B3
50 captures white
#? [1]
60 is_legal b C3
#? [0]

# Two passes lift the ban as well.
play b pass
play w pass
70 is_legal b C3
#? [1]

# Taking two stones makes no ko: White takes one back at once.
#
#   5 . . . . .
#   4 . . . . .
#   3 . . . . .
#   2 . X X O .
#   1 X O O . O
#     A B C D E
boardsize 5
clear_board
play b B2
play b C2
play b A1
play w D2
play w B1
play w C1
play w E1
play b D1
80 captures black
#? [2]
90 is_legal w C1
#? [1]
play w C1
100 captures white
#? [1]

# Longer cycles are legal. On this board six moves bring back the position.
#
#   2 . .
#   1 X .
#     A B
boardsize 2
clear_board
play b A1
play w B2
play b B1
play w A2
play b A1
play w B1
110 is_legal b A1
#? [1]
play b A1
120 list_stones black
#? [A1]
130 list_stones white
#? []
