((decorator (call function: (attribute attribute: (_) @_name)) @call.decorator)
 (#any-of? @_name "command" "callback"))
((call function: (call function: (attribute attribute: (_) @_name))) @call.applied
 (#any-of? @_name "command" "callback"))
((call function: [(identifier) (attribute)] @_name) @call.application (#match? @_name "Typer$"))
((call function: (attribute attribute: (_) @_name)) @call.attach (#eq? @_name "add_typer"))
((call function: (attribute) @_name) @call.run (#eq? @_name "typer.run"))
