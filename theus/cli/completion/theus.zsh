#compdef theus

_theus() {
    local line value hint MATCH MBEGIN MEND before=$compstate[nmatches]
    local -a lines folders bare hinted
    local -a any_case=(-M 'm:{a-zA-Z}={A-Za-z}')
    lines=("${(@f)$(command theus completion zsh --offers \
        "${(j: :)words[1,CURRENT]}" "${(j: :)words[CURRENT+1,-1]}" '' 2> /dev/null)}")
    case $lines[1] in
        file) compset -P 1 '--*='; _files; return ;;
        dir) compset -P 1 '--*='; _files -/; return ;;
    esac
    for line in "${(@)lines[2,-1]}"; do
        value=${line%%$'\t'*} hint=${line#*$'\t'}
        if [[ -n $hint ]]; then
            hinted+=("${value//(#m)[\\:]/\\$MATCH}:$hint")
        elif [[ $value == */ ]]; then
            folders+=("$value")
        else
            bare+=("$value")
        fi
    done
    (( $#hinted )) && _describe -V theus hinted
    compadd $any_case -S '' -a folders
    compadd $any_case -a bare
    (( compstate[nmatches] > before ))
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _theus "$@"
else
    (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
    compdef _theus theus
fi
