(import_declaration) @hook.import

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body)
  @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @owner body: (_) @body) @extension
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(typealias_declaration (type_identifier) @name "=" . (_) @type) @definition.type
(associatedtype_declaration (type_identifier) @name) @definition.type
(inheritance_specifier (user_type) @base)
(type_parameter . (type_identifier) @name (user_type)? @type) @type_parameter

; Parameters have no list of their own, so their opening bracket stands for it.
(function_declaration "func" . (simple_identifier) @name "(" @parameters body: (_) @body) @definition.function
(function_declaration "func" . (simple_identifier) @name "->" . (_) @type) @definition.function
((function_declaration (modifiers (property_modifier) @_kind) "func" . (simple_identifier) @name) @definition.function
 (#any-of? @_kind "static" "class") (#set! static))
((protocol_function_declaration "func" . (simple_identifier) @name "(" @parameters) @definition.method
 (#set! prototype))
(protocol_function_declaration "func" . (simple_identifier) @name "->" . (_) @type) @definition.method
(function_declaration
  [
    (custom_operator) (bang) "==" "!=" "===" "!==" "<" ">" "<=" ">=" "+" "-" "*" "/" "%"
    "+=" "-=" "*=" "/=" "%=" "|" "&" "^" "<<" ">>" "~" "++" "--"
  ] @name
  "(" @parameters body: (_) @body) @definition.function
(init_declaration "init" @name "(" @parameters body: (_)? @body) @definition.method
(deinit_declaration "deinit" @name body: (_) @body) @definition.method
(subscript_declaration "subscript" @name "(" @parameters (computed_property) @body)
  @definition.method
(macro_declaration (simple_identifier) @name "(" @parameters) @definition.function
(lambda_literal "{" @parameters) @function

((property_declaration
   (pattern (simple_identifier) @name) . (type_annotation) @type . (computed_property) @body)
   @definition.function
 (#set! property))
(property_declaration (pattern) @name . (type_annotation) @type) @definition.variable
(property_declaration (pattern) @name . (type_annotation)? . "=" . (_) @value) @definition.variable
((protocol_property_declaration (pattern (simple_identifier) @name) (type_annotation) @type)
   @definition.method
 (#set! property) (#set! prototype))
(enum_entry name: (simple_identifier) @name) @definition.constant
(source_file
  (class_declaration (modifiers (visibility_modifier) @_seen) name: (type_identifier) @name)
    @definition.class
  (#any-of? @_seen "private" "fileprivate") (#set! private))
(source_file
  (function_declaration (modifiers (visibility_modifier) @_seen) "func" . (simple_identifier) @name)
    @definition.function
  (#any-of? @_seen "private" "fileprivate") (#set! private))
(source_file
  (property_declaration (modifiers (visibility_modifier) @_seen) (pattern) @name)
    @definition.variable
  (#any-of? @_seen "private" "fileprivate") (#set! private))

[(if_statement) (guard_statement) (while_statement)] @hook.conditions
[(switch_pattern) (catch_block)] @hook.pattern
[(computed_setter) (willset_clause) (didset_clause)] @hook.accessor
(for_statement) @hook.loop
(capture_list_item) @hook.capture
[
  (statements) (if_statement) (while_statement) (for_statement) (switch_entry) (catch_block)
  (computed_setter) (willset_clause) (didset_clause)
] @scope

; Square brackets make a subscript, which is no call.
(call_expression . (_) @callee (call_suffix . (value_arguments "(") @arguments .)) @call
(call_expression
  . (_) @callee (call_suffix . (value_arguments "(") @arguments . (lambda_literal) @argument)) @call
(call_expression . (_) @callee (call_suffix . (lambda_literal) @argument)) @call
(constructor_expression
  constructed_type: (user_type) @type (constructor_suffix (value_arguments)? @arguments)) @call
(simple_identifier) @hook.name
(navigation_expression) @use
(user_type) @reference
[(comment) (multiline_comment)] @comment

((call_expression
   (navigation_expression) @_reader
   (call_suffix (value_arguments . (value_argument (line_string_literal) @env))))
 (#match? @_reader "(rocessInfo(\\(\\))?\\.environment|^Environment\\.get)$"))
((call_expression
   (simple_identifier) @_reader
   (call_suffix (value_arguments . (value_argument (line_string_literal) @env))))
 (#eq? @_reader "getenv"))
