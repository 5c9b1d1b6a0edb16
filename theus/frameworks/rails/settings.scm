((assignment left: (call method: (_) @_name) right: (true)) @read.api_only (#eq? @_name "api_only"))
