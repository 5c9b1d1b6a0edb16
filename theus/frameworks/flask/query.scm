((call function: [(identifier) (attribute)] @_class) @call.router
 (#match? @_class "(Flask|Quart|Blueprint|Api|Namespace)$"))
((class_definition superclasses: (argument_list) @_bases) @read.subclass
 (#match? @_bases "(Flask|Quart|Blueprint|Api|Namespace)\\b"))
((class_definition name: (identifier) @_name) @read.subclass
 (#match? @_name "(Flask|Quart|Blueprint)$"))
((call function: (attribute attribute: (identifier) @_name)) @call.registration
 (#any-of? @_name
   "register_blueprint" "add_url_rule" "add_resource" "add_namespace" "namespace" "init_app"
   "route" "get" "post" "put" "patch" "delete"))
