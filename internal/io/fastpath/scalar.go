package fastpath

func newScalarKernel(*digitTemplate, layout) groupKernel { return nil }
