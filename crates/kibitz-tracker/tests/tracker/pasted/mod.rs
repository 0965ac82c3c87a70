//! Blitz videos made from real photos of a game, with real arms pasted over them.
//!
//! Each player moves, presses the clock and waits with a hand at the board's edge. The exposure
//! follows the sleeves, the camera sways, and the result goes through a codec.

mod arm;
mod image;

use std::fs::read_to_string;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use fastrand::Rng;
use glam::Vec2;
use kibitz_capture::{Address, Capture};
use kibitz_tracker::vision::{BoardPoint, Grid};
use shakmaty::Square;

use self::arm::{Arm, Shadow};
use self::image::Image;

const WIDTH: usize = 800;
const FRAMES_A_SECOND: f32 = 20.0;
/// Where the hands press the clock and wait for their turn, in White's squares.
const CLOCK: Vec2 = Vec2::new(9.3, 3.2);
const WAITING: Vec2 = Vec2::new(7.6, -0.5);

/// How much of the room's light there is, and the sensor's noise in grey levels.
#[derive(Clone, Copy, PartialEq)]
pub struct Light(f32, f32);

impl Light {
    pub const BRIGHT: Self = Self(1.0, 2.0);
    pub const DARK: Self = Self(0.2, 5.0);
}

/// When one ply's piece is lifted and put down, and the two squares' middles.
struct Ply {
    lifted: f32,
    landed: f32,
    ends: [Vec2; 2],
}

/// Writes a video of the first plies of a game in `games`, which has a photo for each.
pub fn film(games: &Path, name: &str, plies: usize, seed: u64, light: Light, file: &Path) {
    let (folder, rng) = (games.join(name), &mut Rng::with_seed(seed));
    let photos: Vec<_> = Capture::open(&Address::new(folder.join("photos")))
        .unwrap()
        .take(plies + 1)
        .map(|photo| photo.picture)
        .collect();
    let shrink = photos[0].width() as f32 / WIDTH as f32;
    let height = (photos[0].height() as f32 / shrink) as usize / 2 * 2;
    let shrunk = |photo: Image| Image::new(WIDTH, height, |at| photo.around(at * shrink, shrink));
    let photos: Vec<Image> = photos
        .iter()
        .map(|photo| shrunk(Image::of(photo)))
        .collect();
    let grid = Grid::from_corners(
        read_to_string(folder.join("corners.txt"))
            .unwrap()
            .parse()
            .unwrap(),
    );
    let in_picture = |Vec2 { x, y }| {
        let point = grid.image_point(BoardPoint {
            file: x.into(),
            rank: y.into(),
        });
        Vec2::new(point.x as f32, point.y as f32) / shrink
    };
    let square = (grid.area().sqrt() / 8.0) as f32 / shrink;
    let plies = timed(
        &read_to_string(folder.join("truth.uci")).unwrap(),
        plies,
        rng,
    );
    let paths = [0, 1].map(|side| path(&plies, side));
    let (mut arms, shadow) = (Arm::both(games), Shadow::cut(games));
    rng.shuffle(&mut arms);

    let arguments = format!(
        "-v error -y -f rawvideo -pix_fmt bgr24 -s {WIDTH}x{height} -r {FRAMES_A_SECOND} -i - -c:v libx264 -preset veryfast -crf 27 -pix_fmt yuv420p"
    );
    let ffmpeg = Command::new("ffmpeg")
        .args(arguments.split(' '))
        .arg(file)
        .stdin(Stdio::piped())
        .spawn();
    let mut ffmpeg = ffmpeg.expect("ffmpeg is needed; scripts/test installs it");
    let (phases, mut gain, mut usual) = ([(); 3].map(|()| rng.f32() * 6.0), 1.0, None);
    let seconds = plies[plies.len() - 1].landed + 0.7;
    for time in
        (0..(seconds * FRAMES_A_SECOND) as usize).map(|frame| frame as f32 / FRAMES_A_SECOND)
    {
        let done = plies.iter().filter(|ply| ply.landed <= time).count();
        let carried = plies
            .get(done)
            .filter(|ply| ply.lifted <= time)
            .map(|ply| ply.ends.map(in_picture));
        let hands = [0, 1].map(|side| {
            let place = place_at(&paths[side], time);
            let back = Vec2::new(0.5 * (5.0 - place.x) / 8.0, [-1.0, 1.0][side]);
            (
                in_picture(place),
                (in_picture(place + 0.1 * back) - in_picture(place)).normalize(),
            )
        });
        let wave = |index: usize, speed: f32| (time * speed + phases[index]).sin();
        let (shift, turn) = (
            Vec2::new(wave(0, 1.9), wave(1, 1.3)) * 0.07 * square,
            Vec2::from_angle(0.005 * wave(2, 0.9)),
        );
        let middle = Vec2::new(WIDTH as f32, height as f32) / 2.0;
        let (mut bytes, mut brightness) = (Vec::with_capacity(WIDTH * height * 3), 0.0);
        for index in 0..WIDTH * height {
            let at = middle
                + shift
                + turn.rotate(Vec2::new((index % WIDTH) as f32, (index / WIDTH) as f32) - middle);
            let is_emptied = carried.is_some_and(|[from, to]| at.distance(from) < at.distance(to));
            let mut colour = photos[done + usize::from(is_emptied)].between(at);
            let places = hands.map(|(grip, back)| {
                Vec2::new(back.dot(at - grip), back.perp_dot(at - grip)) / square
            });
            colour *= shadow.at(places[0]) * shadow.at(places[1]);
            colour = arms[0]
                .at(places[0])
                .or_else(|| arms[1].at(places[1]))
                .unwrap_or(colour);
            brightness += colour.element_sum();
            let noise = light.1 * 3.5 * (rng.f32() - 0.5);
            bytes.extend(
                (colour * gain * light.0 + noise)
                    .to_array()
                    .map(|value| value as u8),
            );
        }
        gain += 0.25 * ((*usual.get_or_insert(brightness) / brightness).powf(1.5) - gain);
        ffmpeg.stdin.as_mut().unwrap().write_all(&bytes).unwrap();
    }
    assert!(ffmpeg.wait().unwrap().success());
}

fn timed(truth: &str, plies: usize, rng: &mut Rng) -> Vec<Ply> {
    let middle = |name: &str| {
        let square: Square = name.parse().unwrap();
        Vec2::new(square.file().to_u32() as f32, square.rank().to_u32() as f32) + 0.5
    };
    let mut now = 0.7;
    let plies = truth.split_whitespace().take(plies).map(|uci| {
        let lifted = now + 0.5 + 0.5 * rng.f32().powi(2);
        now = lifted + 0.25 + 0.2 * rng.f32();
        Ply {
            lifted,
            landed: now,
            ends: [middle(&uci[..2]), middle(&uci[2..4])],
        }
    });
    plies.collect()
}

/// The times and places that one side's hand passes through. It starts outside the picture.
fn path(plies: &[Ply], side: usize) -> Vec<(f32, Vec2)> {
    let own = |place: Vec2| {
        if side == 0 {
            place
        } else {
            Vec2::new(place.x, 8.0 - place.y)
        }
    };
    let outside = own(WAITING - 2.5 * Vec2::Y);
    let mut path = vec![(0.0, outside), (0.6, outside)];
    for Ply {
        lifted,
        landed,
        ends,
    } in plies.iter().skip(side).step_by(2)
    {
        path.extend([
            (lifted - 0.35, own(WAITING)),
            (lifted - 0.04, ends[0]),
            (lifted + 0.04, ends[0]),
        ]);
        path.extend([
            (landed - 0.04, ends[1]),
            (landed + 0.04, ends[1]),
            (landed + 0.35, own(CLOCK)),
            (landed + 0.7, own(WAITING)),
        ]);
    }
    path
}

fn place_at(path: &[(f32, Vec2)], time: f32) -> Vec2 {
    let next = path.iter().position(|(at, _)| *at > time);
    next.map_or(path[path.len() - 1].1, |next| {
        let ((from, start), (to, end)) = (path[next - 1], path[next]);
        let share = (time - from) / (to - from);
        start.lerp(end, share * share * (3.0 - 2.0 * share))
    })
}
