//! Finding the ranges that tell two sides' paint from each other and from the board.

use glam::Vec2;

use super::{ColourRange, Hsv};

/// Saturation times value, in percent, below which noise decides the hue.
const MIN_CHROMA: f32 = 15.0;
/// Degrees between the sides' hues. Light and dark wood are closer.
const MIN_HUE_GAP: f32 = 30.0;
/// A range includes no hue further than this from its paint's, in degrees.
const MAX_HUE_DISTANCE: f32 = 40.0;
/// The cost of a false positive cell, relative to a true positive. A false one invents a piece,
/// while a missed one only makes a piece smaller.
const FALSE_POSITIVE_COST: f32 = 3.0;
/// The lowest acceptable score of a range: the share of the paint that it holds, minus that cost.
const MIN_SCORE: f32 = 0.5;
/// Limits that score within this of the best count as equal, and the middle one is chosen.
const SCORE_TOLERANCE: f32 = 0.02;
const STEPS: u8 = 20;

/// The pieces have no two colours that ranges can tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "the pieces are not in two strong colours that the board lacks, so learnt masks are used; \
     choose `--masks learnt`, or click a piece of each side in the set-up"
)]
#[non_exhaustive]
pub struct NotColoured;

/// White's range and Black's, from samples of each side and of all else.
pub(crate) fn separate(
    sides: &[Vec<Hsv>; 2],
    ground: &[Hsv],
) -> Result<[ColourRange; 2], NotColoured> {
    let [Some(white), Some(black)] = sides.each_ref().map(|side| mean_colour(side)) else {
        return Err(NotColoured);
    };
    let gap = 180.0 - ((white.hue - black.hue).abs() - 180.0).abs();
    let is_strong = |paint: Hsv| paint.saturation * paint.value / 100.0 >= MIN_CHROMA;
    if gap < MIN_HUE_GAP || !is_strong(white) || !is_strong(black) {
        return Err(NotColoured);
    }
    // Stopping half way keeps the two ranges apart.
    let reach = MAX_HUE_DISTANCE.min(gap / 2.0 - 1.0);
    Ok([
        best_range(white, reach, &sides[0], ground)?,
        best_range(black, reach, &sides[1], ground)?,
    ])
}

/// The mean colour, taken round the colour wheel so that the two ends of red agree.
fn mean_colour(samples: &[Hsv]) -> Option<Hsv> {
    let count = (!samples.is_empty()).then_some(samples.len() as f32)?;
    let on_wheel = |colour: &Hsv| Vec2::from_angle(colour.hue.to_radians()) * colour.saturation;
    let mean = samples.iter().map(on_wheel).sum::<Vec2>() / count;
    Some(Hsv {
        hue: mean.to_angle().to_degrees().rem_euclid(360.0),
        saturation: mean.length(),
        value: samples.iter().map(|colour| colour.value).sum::<f32>() / count,
    })
}

fn best_range(
    paint: Hsv,
    reach: f32,
    own: &[Hsv],
    ground: &[Hsv],
) -> Result<ColourRange, NotColoured> {
    // Each of the four limits is a share of the way from the paint itself to the widest.
    let range = |[below, above, paler, darker]: [f32; 4]| {
        ColourRange::from_least(
            (paint.hue - below * reach, paint.hue + above * reach),
            paint.saturation * (1.0 - 0.7 * paler),
            paint.value * (1.0 - 0.9 * darker),
        )
    };
    let widest = range([1.0; 4]);
    let rivals: Vec<Hsv> = ground
        .iter()
        .copied()
        .filter(|colour| widest.holds(*colour))
        .collect();
    let score = |limits: [f32; 4]| {
        let range = range(limits);
        let held = |samples: &[Hsv]| samples.iter().filter(|c| range.holds(**c)).count() as f32;
        (held(own) - FALSE_POSITIVE_COST * held(&rivals)) / own.len() as f32
    };
    let mut limits = [0.4; 4];
    for limit in (0..4).cycle().take(12) {
        let tried: Vec<(f32, f32)> = (1..=STEPS)
            .map(|step| {
                limits[limit] = f32::from(step) / f32::from(STEPS);
                (limits[limit], score(limits))
            })
            .collect();
        let best = tried.iter().map(|tried| tried.1).fold(f32::MIN, f32::max);
        let good: Vec<_> = tried
            .iter()
            .filter(|t| t.1 >= best - SCORE_TOLERANCE)
            .collect();
        limits[limit] = good[good.len() / 2].0;
    }
    (score(limits) >= MIN_SCORE)
        .then(|| range(limits))
        .ok_or(NotColoured)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 3] = [15, 15, 190];
    const YELLOW: [u8; 3] = [20, 190, 200];
    const WALNUT: [u8; 3] = [35, 60, 100];
    const MAPLE: [u8; 3] = [120, 170, 200];

    /// A colour under uneven light, with noise.
    fn samples(bgr: [u8; 3]) -> Vec<Hsv> {
        let mut random = fastrand::Rng::with_seed(1);
        let sample = |_| {
            let light = 0.6 + 0.5 * random.f32();
            let channel = |level: u8| f32::from(level) * light + 12.0 * (random.f32() - 0.5);
            Hsv::of(bgr.map(channel).into())
        };
        (0..300).map(sample).collect()
    }

    fn ranges(white: [u8; 3], black: [u8; 3], dark: [u8; 3]) -> Option<[ColourRange; 2]> {
        let ground = [samples(MAPLE), samples(dark)].concat();
        separate(&[samples(white), samples(black)], &ground).ok()
    }

    #[test]
    fn yellow_and_red_are_told_from_a_wooden_board() {
        let [white, black] = ranges(YELLOW, RED, WALNUT).unwrap();
        let held = |range: ColourRange| [YELLOW, RED, MAPLE, WALNUT].map(|bgr| range.contains(bgr));
        assert_eq!(held(white), [true, false, false, false]);
        assert_eq!(held(black), [false, true, false, false]);
        assert!(black.hue.0 > black.hue.1, "red wraps round: {black:?}");
    }

    #[test]
    fn wood_grey_and_the_colour_of_the_squares_are_refused() {
        assert_eq!(ranges([90, 170, 220], [20, 40, 110], WALNUT), None);
        assert_eq!(ranges(YELLOW, [34, 30, 30], WALNUT), None);
        assert_eq!(ranges(YELLOW, RED, RED), None);
    }
}
