((function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body)
   @definition.function
 (#set! own_this))
((generator_function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body)
   @definition.function
 (#set! own_this))
(method_definition name: (_) @name parameters: (_) @parameters body: (_) @body) @definition.method
(arrow_function [parameter: (_) parameters: (_)] @parameters) @function
((function_expression parameters: (_) @parameters) @function (#set! own_this))
((generator_function parameters: (_) @parameters) @function (#set! own_this))

((field_definition "static" property: (_) @name) @definition.field (#set! static))
(field_definition property: (_) @name value: (_)? @value) @definition.field
(class_heritage (expression) @base)
(using_declaration (variable_declarator name: (_) @name value: (_) @value) @definition.constant)
