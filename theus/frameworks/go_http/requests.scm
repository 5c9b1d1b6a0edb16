((call_expression function: (selector_expression field: (_) @_name)) @call.request
 (#any-of? @_name "Get" "Head" "Post" "PostForm" "NewRequest" "NewRequestWithContext"))
((qualified_type name: (_) @_name) @read.client (#eq? @_name "Client"))
