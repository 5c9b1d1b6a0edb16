(program) @read.routes
