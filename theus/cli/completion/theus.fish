function __theus_offers
    set -l before (commandline --current-process --cut-at-cursor | string collect)
    set -l whole (commandline --current-process | string collect)
    set -l after (string sub --start (math (string length -- "$before") + 1) -- "$whole")
    set -l lines (command theus completion fish --offers "$before" "$after" '' 2> /dev/null)
    set -l token (commandline --current-token --cut-at-cursor)
    set -l flag (string match --regex -- '^--[\w-]+=' "$token")
    set -l path (string replace --regex -- '^--[\w-]+=' '' "$token")
    switch "$lines[1]"
        case file
            string join \n -- "$flag"(__fish_complete_path "$path")
        case dir
            string join \n -- "$flag"(__fish_complete_directories "$path")
        case plain
            string join \n -- $lines[2..]
    end
end

complete --command theus --erase
complete --command theus --no-files --keep-order --arguments '(__theus_offers)'
