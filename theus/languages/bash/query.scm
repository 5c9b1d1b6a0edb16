; A function is global wherever it is written.
((function_definition name: (word) @name body: (_) @body) @definition.function (#set! scope "file"))
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @definition.variable)
(declaration_command ["local" "declare" "typeset"] [(variable_name) (variable_assignment)] @hook.local)

(command name: (command_name (word) @callee)) @call
((command name: (_) @_runner argument: (word)) @hook.runs
 (#any-of? @_runner "run" "time" "coproc" "eval"))
((command name: (_) @_trap . argument: (_) @hook.handler) (#eq? @_trap "trap"))
((command name: (_) @_loader argument: (_)) @hook.source (#any-of? @_loader "source" "." "load"))
((command name: (_) @hook.script) (#match? @hook.script "/.*\\.(ba)?sh\"?$"))
((command name: (_) @_shell . argument: (_) @hook.script) (#any-of? @_shell "sh" "bash" "exec"))
[(simple_expansion (variable_name) @use) (expansion (variable_name) @use)
 (expansion (subscript name: (variable_name) @use))]
(comment) @comment

; Both the places that read a name and those that set it: the syntax sifts them.
(variable_name) @env
((command name: (_) @_setter argument: (word) @env)
 (#any-of? @_setter "read" "mapfile" "readarray" "getopts" "printf"))
