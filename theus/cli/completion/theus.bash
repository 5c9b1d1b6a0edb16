# Offers arrive quoted. They are read line by line, and never expanded.
_theus() {
    local kind offer
    COMPREPLY=()
    {
        IFS= read -r kind
        while IFS= read -r offer; do COMPREPLY+=("$offer"); done
    } < <(command theus completion bash --offers \
        "${COMP_LINE:0:COMP_POINT}" "${COMP_LINE:COMP_POINT}" "$2" 2> /dev/null)
    # Bash 3 has no compopt.
    case $kind in
        file) compopt -o default ;;
        dir) compopt -o dirnames ;;
        plain) [[ ${COMPREPLY[0]-} != */ ]] || compopt -o nospace ;;
    esac 2> /dev/null
    return 0
}
complete -F _theus theus
