### Translated by a language model from ../en/tangram.ftl.

tangram-no-camera = Pas de caméra
tangram-invitation = Viens jouer !
