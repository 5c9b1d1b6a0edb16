(class_declaration) @read.controller
