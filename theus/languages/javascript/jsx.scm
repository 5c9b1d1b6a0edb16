; An element whose name is a lower-case word is the browser's own.
((jsx_opening_element name: (_) @callee) @call (#not-match? @callee "^[a-z][\\w-]*$"))
((jsx_self_closing_element name: (_) @callee) @call (#not-match? @callee "^[a-z][\\w-]*$"))
