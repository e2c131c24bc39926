# Undo puts back everything: stones, captures and the ko.

# Black takes the ko at C3, and the move is taken back.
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
10 list_stones white
#? [C4 D3 C2]
20 undo
#? []
30 list_stones white
#? [C4 B3 D3 C2]
40 list_stones black
#? [B4 A3 B2]
50 captures black
#? [0]

# Taking back a ko threat and its answer brings back the ban.
play b C3
play w E5
play b E1
60 is_legal w B3
#? [1]
undo
undo
70 is_legal w B3
#? [0]

# A pass is a move, so the first undo takes back only the pass.
clear_board
play b A1
play w pass
80 undo
#? []
90 list_stones black
#? [A1]

# The engine's own move is taken back like any other, and so is the first move of the game.
kosumi-playouts 100
100 genmove w
#? [[A-E][1-5]]
110 undo
#? []
120 list_stones white
#? []
130 undo
#? []
140 list_stones black
#? []

# Neither a hint nor reg_genmove leaves a move to take back.
play b A1
150 kosumi-hint w
#? [[A-E][1-5]]
160 reg_genmove w
#? [[A-E][1-5]]
170 undo
#? []
180 list_stones black
#? []
