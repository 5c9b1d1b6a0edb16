(invocation_expression function: (_)) @read.endpoint
