((decorator (call function: (attribute attribute: (_) @_name)) @read.decorator)
 (#any-of? @_name "command" "callback"))
((call function: (call function: (attribute attribute: (_) @_name))) @read.applied
 (#any-of? @_name "command" "callback"))
((call function: [(identifier) (attribute)] @_name) @read.application (#match? @_name "Typer$"))
((call function: (attribute attribute: (_) @_name)) @read.attach (#eq? @_name "add_typer"))
((call function: (attribute) @_name) @read.run (#eq? @_name "typer.run"))
