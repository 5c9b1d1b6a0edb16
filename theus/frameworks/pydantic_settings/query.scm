(class_definition superclasses: (argument_list)) @read.settings
