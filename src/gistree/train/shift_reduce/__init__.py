"""The two-stage shift-reduce parser of Wang et al. (2017), a linear baseline that needs given EDUs."""
