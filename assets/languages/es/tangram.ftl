### Translated by a language model from ../en/tangram.ftl.

tangram-no-camera = Sin cámara
tangram-invitation = ¡Ven a jugar!
figure-boat = Barco
figure-bowl = Cuenco
figure-bridge = Puente
figure-cat = Gato
figure-fox = Zorro
figure-hammer = Martillo
figure-heart = Corazón
figure-house = Casa
figure-mountain = Montaña
figure-rabbit = Conejo
figure-swan = Cisne
figure-turtle = Tortuga
