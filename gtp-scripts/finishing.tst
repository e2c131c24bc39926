# Ending a game in which every stone on the board is alive.
kosumi-playouts 2000
kosumi-params resign 0

# A pass would lose, because B4 spoils the points around it.
#
#   7 . X . X O . O
#   6 X X X X O O O
#   5 . . . X O . O
#   4 . O . X O O O
#   3 . . . X O . O
#   2 X X X X O O O
#   1 . X . X O . O
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b B7 b D7 b A6 b B6 b C6 b D6 b D5 b D4 b D3 b A2 b B2 b C2 b D2 b B1 b D1
gogui-setup w E7 w G7 w E6 w F6 w G6 w E5 w G5 w B4 w E4 w F4 w G4 w E3 w G3 w E2 w F2 w G2
gogui-setup w E1 w G1
play w pass
10 final_score
#? [W\+3\.5]
20 genmove b
#? [[A-C][3-5]]

# White only passes. Black has six more turns to capture, and then passes too.
play w pass
genmove b
play w pass
genmove b
play w pass
genmove b
play w pass
genmove b
play w pass
genmove b
play w pass
genmove b
30 captures black
#? [1]
play w pass
40 genmove b
#? [pass]
50 final_score
#? [B\+6\.5]

# Neither the winner nor the loser fills an eye.
#
#   7 . X X X O O .
#   6 X X X X O O O
#   5 X X X X O O O
#   4 X X X X O O O
#   3 X X X X O O O
#   2 X X X X O O O
#   1 . X X X O O .
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b B7 b C7 b D7 b A6 b B6 b C6 b D6 b A5 b B5 b C5 b D5 b A4 b B4 b C4 b D4 b A3
gogui-setup b B3 b C3 b D3 b A2 b B2 b C2 b D2 b B1 b C1 b D1
gogui-setup w E7 w F7 w E6 w F6 w G6 w E5 w F5 w G5 w E4 w F4 w G4 w E3 w F3 w G3 w E2 w F2
gogui-setup w G2 w E1 w F1
60 reg_genmove b
#? [pass]
70 reg_genmove w
#? [pass]

# Whoever plays D1 or D2 loses the seki, so the side that is ahead passes.
#
#   7 . X . X O . O
#   6 X X X X O O O
#   5 . X X X O . O
#   4 X X X X O O O
#   3 X O O O X X O
#   2 X O O . X X O
#   1 X O O . X X O
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b B7 b D7 b A6 b B6 b C6 b D6 b B5 b C5 b D5 b A4 b B4 b C4 b D4 b A3 b E3 b F3
gogui-setup b A2 b E2 b F2 b A1 b E1 b F1
gogui-setup w E7 w G7 w E6 w F6 w G6 w E5 w G5 w E4 w F4 w G4 w B3 w C3 w D3 w G3 w B2 w C2
gogui-setup w G2 w B1 w C1 w G1
80 reg_genmove b
#? [pass]
komi 6.5
90 reg_genmove w
#? [pass]

# The last neutral point decides the game.
#
#   7 . X . X O . O
#   6 X X X X O O O
#   5 . X . X O . O
#   4 X X X . O O O
#   3 . X X O O . O
#   2 X X X O O O O
#   1 . X X O . O .
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b B7 b D7 b A6 b B6 b C6 b D6 b B5 b D5 b A4 b B4 b C4 b B3 b C3 b A2 b B2 b C2
gogui-setup b B1 b C1
gogui-setup w E7 w G7 w E6 w F6 w G6 w E5 w G5 w E4 w F4 w G4 w D3 w E3 w G3 w D2 w E2 w F2
gogui-setup w G2 w D1 w F1
100 reg_genmove b
#? [D4]
110 reg_genmove w
#? [D4]

# Far ahead, it still takes the point.
komi -20.5
120 reg_genmove b
#? [D4]
komi 20.5
130 reg_genmove w
#? [D4]
