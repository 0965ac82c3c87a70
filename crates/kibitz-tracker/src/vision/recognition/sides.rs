//! Tells the two sides apart by comparing the pieces of one picture with each other.
//!
//! One piece alone can mislead: a red one is White's in one set and Black's in another.

use glam::Vec3;

use super::network::Output;

/// The log odds that a piece with its side's mean colour gets.
const COLOUR_WEIGHT: f32 = 5.0;
/// Two groups whose colours are closer than this are one side in two lights.
const MIN_CONTRAST: f32 = 0.2;
const ROUNDS: usize = 4;

/// For each output, the log odds that its piece is one of the lighter side's.
pub(super) fn lightness_by_set(outputs: &[Output]) -> Vec<f32> {
    let pieces = Vec::from_iter(outputs.iter().filter(|output| output.is_piece()));
    let colours = Vec::from_iter(pieces.iter().map(|piece| piece.colour));
    let side_of = split(&colours);
    let lightness = |output: &Output| match &side_of {
        Some(side_of) => 0.5 * output.lightness + COLOUR_WEIGHT * side_of(output.colour),
        None => output.lightness,
    };
    outputs.iter().map(lightness).collect()
}

/// Finds two groups of colours. The function gives 1 for the lighter's mean, and -1 for the other's.
fn split(colours: &[Vec3]) -> Option<impl Fn(Vec3) -> f32 + use<>> {
    let mut middle = colours.iter().sum::<Vec3>() / colours.len() as f32;
    let mut axis = Vec3::new(0.3, 0.6, 0.1);
    for _ in 0..ROUNDS {
        let [light, dark] = [true, false].map(|is_light| {
            let is_own = |colour: &&Vec3| ((**colour - middle).dot(axis) > 0.0) == is_light;
            let own = colours.iter().filter(is_own);
            own.clone().sum::<Vec3>() / own.count() as f32
        });
        (middle, axis) = (light.midpoint(dark), light - dark);
    }
    let side_of = move |colour: Vec3| 2.0 * (colour - middle).dot(axis) / axis.length_squared();
    (axis.length() > MIN_CONTRAST).then_some(side_of)
}
