# Snapback: a stone that has just captured one stone can be taken at once, if more go with it.

# Black throws in at A1.
#
#   5 . . . . .
#   4 . . . . .
#   3 X X X . .
#   2 O O X . .
#   1 . . X . .
#     A B C D E
boardsize 5
clear_board
play b A3
play b B3
play b C3
play b C2
play b C1
play w A2
play w B2
play b A1
10 list_stones white
#? [A2 B2]

# White captures it, and is left with three stones and one liberty.
play w B1
20 captures white
#? [1]

# This is no ko, so Black takes back at once.
30 is_legal b A1
#? [1]
play b A1
40 captures black
#? [3]
50 list_stones white
#? []

# Nor has Black's capture made a ko.
60 is_legal w B1
#? [1]
