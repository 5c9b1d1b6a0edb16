((function_call name: (identifier) @_loader) @hook.require
 (#any-of? @_loader "require" "dofile" "loadfile" "pcall"))
(chunk (return_statement) @hook.return)

((function_declaration "local" name: (_) @name) @definition.function (#set! private))
((function_declaration name: (identifier) @name parameters: (_) @parameters @type body: (_)? @body)
   @definition.function
 (#set! scope "function"))
(function_declaration
  name: [
    (dot_index_expression table: (_) @owner field: (_) @name)
    (method_index_expression table: (_) @owner method: (_) @name)]
  parameters: (_) @parameters @type
  body: (_)? @body) @definition.function
(function_declaration name: (method_index_expression) parameters: (_) @hook.self)
((field
   . name: (identifier) @name
   value: (function_definition parameters: (_) @parameters @type body: (_)? @body))
   @definition.function
 (#set! unbound))
((field
   name: (string content: (_) @name)
   value: (function_definition parameters: (_) @parameters @type body: (_)? @body))
   @definition.function
 (#set! unbound))
((block
   (assignment_statement
     (variable_list . (identifier) @name .)
     (expression_list . (function_definition parameters: (_) @parameters @type body: (_)? @body)))
     @definition.function)
 (#set! scope "function"))
(function_definition parameters: (_) @parameters @type) @function

; These take one name and one value, and the hook pairs up longer lists. `local f = f` is no new thing.
((variable_declaration
   (assignment_statement
     (variable_list . (identifier) @name .)
     (expression_list . [(function_call) (dot_index_expression)] @value .))) @alias
 (#match? @value "^require\\s*\\(?\\s*[\"'][^\"']*[\"']\\s*\\)?[\\w.]*$"))
(chunk
  (variable_declaration
    (assignment_statement
      (variable_list . (identifier) @name .) (expression_list . (dot_index_expression) @value .))) @alias)
((variable_declaration
   (assignment_statement
     (variable_list . (identifier) @name . (attribute)? .) (expression_list . (_) @value)))
   @definition.variable
 (#not-eq? @name @value) (#set! private))
(variable_declaration (assignment_statement (variable_list (identifier) (identifier))) @hook.locals)
(variable_declaration (variable_list (identifier) @hook.declared))
((chunk
   (assignment_statement (variable_list . (identifier) @name .) (expression_list . (_) @value))
     @definition.variable)
 (#set! holder))
((chunk
   (_ (assignment_statement
        (variable_list . (identifier) @name .) (expression_list . (table_constructor)))) @definition.variable)
 (#set! holder))
((assignment_statement
   (variable_list
     . [(dot_index_expression table: (_) @owner field: (_) @name)
        (bracket_index_expression table: (_) @owner field: (string content: (_) @name))] .)
   (expression_list . (function_definition) @value)) @definition.variable)
((chunk
   (assignment_statement
     (variable_list . (dot_index_expression table: (_) @owner field: (_) @name) .)
     (expression_list . (_) @value)) @definition.variable)
 (#set! holder))
(block
  (assignment_statement (variable_list . (identifier) @name .) (expression_list . (_) @value)) @assign)
(for_statement clause: (for_numeric_clause name: (_) @name) body: (_) @within) @local
(for_statement clause: (for_generic_clause (variable_list (identifier) @name)) body: (_) @within) @local
(block) @scope

(function_call name: (_) @callee arguments: (_) @arguments) @call
(dot_index_expression) @use
[(dot_index_expression table: (identifier) @use) (method_index_expression table: (identifier) @use)]
[(arguments (identifier) @use) (expression_list (identifier) @use) (field value: (identifier) @use)]
[(binary_expression (identifier) @use) (unary_expression (identifier) @use)]
[(bracket_index_expression (identifier) @use) (parenthesized_expression (identifier) @use)]
(_ condition: (identifier) @use)
(comment) @comment

((function_call
   name: (dot_index_expression) @_reader arguments: (arguments . (string content: (_) @env)))
 (#eq? @_reader "os.getenv"))
