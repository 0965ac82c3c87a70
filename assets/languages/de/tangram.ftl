### Translated by a language model from ../en/tangram.ftl.

tangram-no-camera = Keine Kamera
tangram-invitation = Spiel mit!
figure-boat = Boot
figure-bowl = Schale
figure-bridge = Brücke
figure-cat = Katze
figure-fox = Fuchs
figure-hammer = Hammer
figure-heart = Herz
figure-house = Haus
figure-mountain = Berg
figure-rabbit = Hase
figure-swan = Schwan
figure-turtle = Schildkröte
