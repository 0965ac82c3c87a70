### The tangram exhibit. `figure-NAME` names the figure of the file NAME.ron.

tangram-no-camera = No camera
tangram-invitation = Come and play!
