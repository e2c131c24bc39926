# A scripted GTP engine. In each game it answers requests for a move with its arguments in turn,
# and then passes. `crash`, `hang`, `error` and `flood` do what they say. Before them may come:
#   dead=POINTS   its answer to `final_status_list dead`
#   knows=NAMES   further commands to list
#   refuses=NAME  a command that it answers with an error
#   log=FILE      where it writes each command
# If $STALL is set, it hangs on its move in that game of its life, after writing to `stalled` the
# ids of itself and of a process that it has started.
log=/dev/null
while :; do
    case $1 in
        dead=*) dead=${1#*=} ;;
        knows=*) knows=${1#*=} ;;
        refuses=*) refuses=${1#*=} ;;
        log=*) log=${1#*=} ;;
        *) break ;;
    esac
    shift
done
moves=$*
game=0

while read -r line; do
    printf '%s\n' "$line" >>"$log"
    reply=
    case ${line%% *} in
        "$refuses") printf '? refused\n\n' && continue ;;
        quit) printf '=\n\n' && exit ;;
        name) reply='mock [1]' ;;
        list_commands) reply="genmove $knows" ;;
        final_status_list) [ "${line#* }" = dead ] && reply=$dead ;;
        clear_board) set -- $moves && game=$((game + 1)) ;;
        genmove | kgs-genmove_cleanup)
            if [ "$game" = "$STALL" ]; then
                sleep 60 &
                echo $$ $! >stalling && mv stalling stalled && wait
            fi
            reply=${1:-pass}
            [ $# -gt 0 ] && shift
            case $reply in
                crash) echo 'out of stones' >&2 && exit 3 ;;
                hang) sleep 60 ;;
                error) printf '? cannot think\n\n' && continue ;;
                flood) yes 'still thinking about the position, which is a hard one to judge' ;;
            esac
            ;;
    esac
    printf '= %s\n\n' "$reply"
done
