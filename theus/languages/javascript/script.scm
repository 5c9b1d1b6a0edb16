; What JavaScript and TypeScript share.

((variable_declarator
   name: (_) @name
   value: [
     (call_expression function: (identifier) @_loader)
     (member_expression object: (call_expression function: (identifier) @_loader))
   ] @value) @alias
 (#eq? @_loader "require"))
(variable_declarator
  name: (_) @name
  value: (await_expression (call_expression function: (import))) @value) @alias
((call_expression function: (identifier) @_loader arguments: (arguments . (string) @module .)) @import
 (#eq? @_loader "require"))
(call_expression function: (import) arguments: (arguments . (string) @module)) @import
((call_expression function: (identifier) @_loader arguments: (arguments (string) @module)) @import
 (#eq? @_loader "importScripts") (#set! wildcard))
(import_statement) @hook.import
(export_statement) @hook.export
((assignment_expression left: (member_expression) @_target) @hook.common_export
 (#match? @_target "^(module\\.exports|exports\\.[\\w$]+|module\\.exports\\.[\\w$]+)$"))

((method_definition "static" name: (_) @name) @definition.method (#set! static))
((method_definition ["get" "set"] name: (_) @name) @definition.method (#set! property))
((object (method_definition name: (_) @name) @definition.method)
 (#set! unbound) (#set! own_this) (#set! literal_member))
((pair
   key: [(property_identifier) (string)] @name
   value: [(arrow_function) (function_expression) (generator_function)] @value) @definition.field
 (#set! unbound))

(variable_declarator name: (identifier) @name value: (class body: (_) @body) @definition.class)
(class_declaration name: (_) @name body: (_) @body) @definition.class
(class name: (_) @name body: (_) @body) @definition.class
((export_statement value: (class !name body: (_) @body) @definition.class) (#set! name "default"))
((class !name) @definition.class (#set! hidden))

; CommonJS exports, and members that are added to a function or an object.
((assignment_expression
   left: (member_expression object: (_) @_exports property: (_) @name)
   right: [(arrow_function) (function_expression) (generator_function)] @value) @definition.variable
 (#any-of? @_exports "exports" "module.exports")
 (#set! exported) (#set! unbound))
((program (expression_statement (assignment_expression
   left: (member_expression object: (_) @_exports property: (_) @name)
   right: [(object) (array) (new_expression) (call_expression) (string) (number)] @value)
   @definition.variable))
 (#any-of? @_exports "exports" "module.exports")
 (#set! exported) (#set! unbound))
((assignment_expression
   left: (member_expression) @_exports
   right: [(function_expression name: (_) @name) (generator_function name: (_) @name)] @value)
   @definition.variable
 (#eq? @_exports "module.exports"))
((assignment_expression
   left: (member_expression
     object: (member_expression object: (identifier) @owner property: (_) @_prototype)
     property: (_) @name)
   right: [(arrow_function) (function_expression) (generator_function)] @value) @definition.variable
 (#eq? @_prototype "prototype"))
((program (expression_statement (assignment_expression
   left: (member_expression object: (identifier) @owner property: (_) @name)
   right: [(arrow_function) (function_expression) (generator_function)] @value)
   @definition.variable))
 (#not-match? @owner "^(module|exports)$"))
((export_statement
   value: [(arrow_function) (function_expression !name) (generator_function !name)] @value)
   @definition.variable
 (#set! name "default") (#set! unbound))

((arguments (function_expression name: (_) @name) @value @definition.variable) (#set! unbound))
((return_statement (function_expression name: (_) @name) @value @definition.variable)
 (#set! unbound))

(lexical_declaration "const" (variable_declarator name: (_) @name value: (_) @value) @definition.constant)
(lexical_declaration "let" (variable_declarator name: (_) @name value: (_)? @value) @definition.variable)
((variable_declaration (variable_declarator name: (_) @name value: (_)? @value) @definition.variable)
 (#set! scope "function"))
((for_in_statement kind: _ left: (_) @name "of" right: (_) @value) @local (#set! via "element"))
(for_in_statement kind: _ left: (_) @name "in") @local
(catch_clause parameter: (_) @name) @local
(assignment_expression left: (identifier) @name right: (_) @value) @assign
(assignment_expression
  left: (member_expression object: (this) @receiver property: (_) @name)
  right: (_) @value) @field
(assignment_expression left: (member_expression) @target right: (_) @value) @flow
((assignment_expression left: (subscript_expression object: (_) @target) right: (_) @value) @flow
 (#set! slot "[]"))
((binary_expression "instanceof") @hook.instance_test)

(arrow_function body: (expression) @return)
(return_statement (_) @return)
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @call
(decorator [(identifier) (member_expression)] @callee) @call
(primary_expression/identifier) @use
[(member_expression) (shorthand_property_identifier)] @use
(comment) @comment

((member_expression object: (member_expression) @_table property: (_) @env)
 (#any-of? @_table "process.env" "import.meta.env" "Bun.env"))
((subscript_expression object: (member_expression) @_table index: (string) @env)
 (#any-of? @_table "process.env" "import.meta.env" "Bun.env"))
((variable_declarator
   name: (object_pattern [
     (shorthand_property_identifier_pattern) @env
     (pair_pattern key: (_) @env)
     (object_assignment_pattern left: (_) @env)])
   value: (member_expression) @_table)
 (#any-of? @_table "process.env" "import.meta.env" "Bun.env"))
((call_expression function: (member_expression) @_reader arguments: (arguments . (string) @env))
 (#eq? @_reader "Deno.env.get"))
