# Vital points and capturing races. In each, whoever finds the move wins the game.
kosumi-playouts 3000
kosumi-params resign 0

# The middle of three points makes two eyes, or leaves one.
#
#   7 . . X O . O .
#   6 . . X O O O O
#   5 . . X X X O .
#   4 X X X . X O O
#   3 X X X X X O .
#   2 O O O O X O O
#   1 . . . O X O .
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b C7 b C6 b C5 b D5 b E5 b A4 b B4 b C4 b E4 b A3 b B3 b C3 b D3 b E3 b E2 b E1
gogui-setup w D7 w F7 w D6 w E6 w F6 w G6 w F5 w F4 w G4 w F3 w A2 w B2 w C2 w D2 w F2 w G2
gogui-setup w D1 w F1
10 reg_genmove b
#? [B1]
20 reg_genmove w
#? [B1]

# The bulky five lives or dies at its centre.
#
#   7 . X . X O . O
#   6 X X X X O O .
#   5 . X . X X O O
#   4 X X X X X O .
#   3 O O O O X O O
#   2 . . O O X O .
#   1 . . . O X O O
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b B7 b D7 b A6 b B6 b C6 b D6 b B5 b D5 b E5 b A4 b B4 b C4 b D4 b E4 b E3 b E2
gogui-setup b E1
gogui-setup w E7 w G7 w E6 w F6 w F5 w G5 w F4 w A3 w B3 w C3 w D3 w F3 w G3 w C2 w D2 w F2
gogui-setup w D1 w F1 w G1
30 reg_genmove b
#? [B1]
40 reg_genmove w
#? [B1]

# A race with two liberties each goes to whoever fills one first.
#
#   7 . X . X O . O
#   6 X X X X O O O
#   5 . X X X O . O
#   4 X X X X O O O
#   3 X X O O X X O
#   2 X . O O X X .
#   1 X . O O X X .
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b B7 b D7 b A6 b B6 b C6 b D6 b B5 b C5 b D5 b A4 b B4 b C4 b D4 b A3 b B3 b E3
gogui-setup b F3 b A2 b E2 b F2 b A1 b E1 b F1
gogui-setup w E7 w G7 w E6 w F6 w G6 w E5 w G5 w E4 w F4 w G4 w C3 w D3 w G3 w C2 w D2 w C1
gogui-setup w D1
50 reg_genmove b
#? [B1|B2]
60 reg_genmove w
#? [G1|G2]

# Black must fill the outside liberty. The shared one at D1 would put Black in atari.
#
#   7 . X . X O . O
#   6 X X X X O O O
#   5 . X X X O . O
#   4 X X X X O O O
#   3 X X O O X X O
#   2 X . O O X X O
#   1 X X O . X X .
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b B7 b D7 b A6 b B6 b C6 b D6 b B5 b C5 b D5 b A4 b B4 b C4 b D4 b A3 b B3 b E3
gogui-setup b F3 b A2 b E2 b F2 b A1 b B1 b E1 b F1
gogui-setup w E7 w G7 w E6 w F6 w G6 w E5 w G5 w E4 w F4 w G4 w C3 w D3 w G3 w C2 w D2 w G2
gogui-setup w C1
70 reg_genmove b
#? [B2]

# D3 saves Black's four stones and leaves the corner one eye, or else captures them.
#
#   7 . X . X O . O
#   6 X X X X O O O
#   5 . . . X O . O
#   4 X X X X O O O
#   3 O O O . O . O
#   2 O . O X O O O
#   1 O O O X X X O
#     A B C D E F G
boardsize 7
clear_board
komi 0.5
gogui-setup b B7 b D7 b A6 b B6 b C6 b D6 b D5 b A4 b B4 b C4 b D4 b D2 b D1 b E1 b F1
gogui-setup w E7 w G7 w E6 w F6 w G6 w E5 w G5 w E4 w F4 w G4 w A3 w B3 w C3 w E3 w G3 w A2
gogui-setup w C2 w E2 w F2 w G2 w A1 w B1 w C1 w G1
80 reg_genmove b
#? [D3]
90 reg_genmove w
#? [D3]

# On 9x9, four points in a T live or die at the middle.
#
#   9 . . . . X O . O .
#   8 . . . . X O O O O
#   7 X X X X X O . . .
#   6 . X . X O O . . .
#   5 X X X X X O O O O
#   4 X X X X X O . O .
#   3 O O O O X O O O O
#   2 O . O O X O . . .
#   1 . . . O X O . . .
#     A B C D E F G H J
boardsize 9
clear_board
komi 0.5
gogui-setup b E9 b E8 b A7 b B7 b C7 b D7 b E7 b B6 b D6 b A5 b B5 b C5 b D5 b E5 b A4 b B4
gogui-setup b C4 b D4 b E4 b E3 b E2 b E1
gogui-setup w F9 w H9 w F8 w G8 w H8 w J8 w F7 w E6 w F6 w F5 w G5 w H5 w J5 w F4 w H4 w A3
gogui-setup w B3 w C3 w D3 w F3 w G3 w H3 w J3 w A2 w C2 w D2 w F2 w D1 w F1
100 reg_genmove b
#? [B1]
110 reg_genmove w
#? [B1]
