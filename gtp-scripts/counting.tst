# The count: a player's stones, plus the empty points that touch only that player's stones.
# Every stone on the board is alive.

# An empty 9x9 board is nobody's, and White has 6.5 komi.
10 final_score
#? [W\+6\.5]

# One stone owns all 81 points, until there is an enemy stone anywhere.
play b E5
20 final_score
#? [B\+74\.5]
play w A1
30 final_score
#? [W\+6\.5]

# Black has 15 points and White 10.
#
#   5 . . X O .
#   4 . . X O .
#   3 . . X O .
#   2 . . X O .
#   1 . . X O .
#     A B C D E
boardsize 5
clear_board
komi 6.5
play b C5
play b C4
play b C3
play b C2
play b C1
play w D5
play w D4
play w D3
play w D2
play w D1
40 final_score
#? [W\+1\.5]
50 kosumi-count
#? [W\+1\.5]

# Any komi counts, and a draw is 0.
komi 5
60 final_score
#? [0]
komi -2
70 final_score
#? [B\+7]

# A hopeless stone at A1 is still alive, and makes the points around it neutral: 5 against 11.
komi 0
play w A1
80 final_status_list dead
#? []
90 final_score
#? [W\+6]

# Capturing it costs Black nothing, and the prisoner adds nothing.
play b A2
play b B1
100 final_score
#? [B\+5]

# The points between two walls are neutral.
#
#   5 . X . O .
#   4 . X . O .
#   3 . X . O .
#   2 . X . O .
#   1 . X . O .
#     A B C D E
boardsize 5
clear_board
komi 0.5
play b B5
play b B4
play b B3
play b B2
play b B1
play w D5
play w D4
play w D3
play w D2
play w D1
110 final_score
#? [W\+0\.5]
play b C3
120 final_score
#? [B\+0\.5]
