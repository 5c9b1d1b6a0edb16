(invocation_expression function: (_)) @call.endpoint
