((variable_declarator type: (type_annotation (type_identifier) @type) value: (array) @read.routes)
 (#eq? @type "Routes"))
