[(using_declaration) (namespace_alias_definition)] @hook.using
[(class_specifier body: (_)) (alias_declaration) (concept_definition) (for_range_loop)
 (namespace_definition) (optional_parameter_declaration)] @expand
(type_parameter_declaration (type_identifier) @name) @type_parameter
(variadic_type_parameter_declaration (type_identifier) @name) @type_parameter
(optional_type_parameter_declaration name: (_) @name) @type_parameter
(lambda_expression declarator: (_ parameters: (_) @parameters)?) @function
(return_statement (_) @return)
[(if_statement) (while_statement) (switch_statement) (catch_clause)] @scope

(new_expression type: (_) @type arguments: (_)? @arguments) @call
(compound_literal_expression type: [(type_identifier) (template_type) (qualified_identifier)] @type) @call
(field_initializer) @hook.initializer
(call_expression function: (template_function name: (_) @ignore))
(call_expression function: (qualified_identifier name: (template_function name: (_) @ignore)))
(call_expression function: [(template_function) (qualified_identifier)]) @hook.factory
(namespace_identifier) @hook.qualifier
(destructor_name (identifier) @ignore)
