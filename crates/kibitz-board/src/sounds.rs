//! The sounds of the pieces, each a sum of decaying sine tones.

use std::f32::consts::TAU;
use std::io::Read;
use std::sync::Arc;

use bevy::audio::{AudioPlugin, AudioSource};
use bevy::prelude::*;

use super::{BoardSet, KingChecked, KingMated, PieceCaptured, PieceLanded};
use kibitz_ecs::settings::Settings;

const SAMPLE_RATE: u32 = 44_100;

/// A tone's delay in seconds, pitch in hertz, loudness, and the seconds in which it falls to a third.
type Tone = (f32, f32, f32, f32);

/// A felted foot on a wooden board: a low thud under a few short, unrelated overtones.
#[rustfmt::skip]
const LANDING: &[Tone] = &[
    (0.0, 168.0, 0.3, 0.026), (0.0, 395.0, 0.24, 0.017), (0.0, 742.0, 0.15, 0.011),
    (0.0, 1310.0, 0.09, 0.006), (0.0, 2470.0, 0.05, 0.003),
];
/// Wood on wood: higher, and with a rebound.
#[rustfmt::skip]
const CAPTURE: &[Tone] = &[
    (0.0, 930.0, 0.24, 0.011), (0.0, 1720.0, 0.2, 0.008), (0.0, 3150.0, 0.12, 0.004),
    (0.028, 1040.0, 0.1, 0.008), (0.028, 2210.0, 0.07, 0.005),
];
const CHECK: &[Tone] = &[(0.03, 880.0, 0.13, 0.13), (0.03, 1320.0, 0.06, 0.09)];
const MATE: &[Tone] = &[
    (0.03, 659.0, 0.13, 0.2),
    (0.2, 523.0, 0.13, 0.22),
    (0.38, 392.0, 0.16, 0.36),
];

/// The built-in sounds, by the names that a script calls them.
const SOUNDS: [(&str, &[Tone]); 4] = [
    ("landing", LANDING),
    ("capture", CAPTURE),
    ("check", CHECK),
    ("mate", MATE),
];
/// Three minutes in stereo.
const MAX_FILE_BYTES: u64 = 32 << 20;

/// A script's sound, as a WAV file.
#[derive(Message, Debug, Clone)]
pub(crate) struct PlaySound(Arc<[u8]>);

#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` cannot be played ({1}); give landing, capture, check, mate, or a WAV file of up to 32 MB"
)]
pub(crate) struct SoundError(String, hound::Error);

impl PlaySound {
    /// A built-in sound, or else the file of this name.
    pub fn named(name: &str) -> Result<Self, SoundError> {
        let read = || -> hound::Result<Vec<u8>> {
            let mut bytes = Vec::new();
            std::fs::File::open(name)?
                .take(MAX_FILE_BYTES)
                .read_to_end(&mut bytes)?;
            // Bevy panics on a file that it cannot decode.
            let mut wave = hound::WavReader::new(&bytes[..])?;
            match wave.spec() {
                spec if spec.sample_rate == 0 => return Err(hound::Error::Unsupported),
                spec if spec.sample_format == hound::SampleFormat::Float => {
                    wave.samples::<f32>().try_for_each(|it| it.map(drop))?
                }
                _ => wave.samples::<i32>().try_for_each(|it| it.map(drop))?,
            }
            Ok(bytes)
        };
        let built_in = SOUNDS
            .iter()
            .find(|it| it.0 == name)
            .map(|it| wave_file(it.1));
        let bytes = built_in.map_or_else(read, Ok);
        Ok(Self(
            bytes
                .map_err(|error| SoundError(name.to_owned(), error))?
                .into(),
        ))
    }
}

/// Plays a sound for each move, capture, check and mate, if the [`Settings`] ask for sounds.
/// Otherwise no sound device is opened.
#[derive(Default)]
pub struct SoundPlugin;

#[derive(Resource)]
struct Sounds([Handle<AudioSource>; 4]);

impl Plugin for SoundPlugin {
    fn build(&self, app: &mut App) {
        if !app.world_mut().get_resource_or_init::<Settings>().sounds {
            return;
        }
        if !app.is_plugin_added::<AudioPlugin>() {
            app.add_plugins(AudioPlugin::default());
        }
        let mut sources = app.world_mut().resource_mut::<Assets<AudioSource>>();
        let sounds = SOUNDS.map(|(_, tones)| {
            let bytes = wave_file(tones).into();
            sources.add(AudioSource { bytes })
        });
        app.insert_resource(Sounds(sounds))
            .add_systems(Update, play_sounds.in_set(BoardSet::Dress));
    }
}

fn play_sounds(
    mut commands: Commands,
    (mut landings, mut captures): (MessageReader<PieceLanded>, MessageReader<PieceCaptured>),
    (mut checks, mut mates): (MessageReader<KingChecked>, MessageReader<KingMated>),
    (mut cues, mut sources): (MessageReader<PlaySound>, ResMut<Assets<AudioSource>>),
    sounds: Res<Sounds>,
    mut playing: Local<[Option<Entity>; SOUNDS.len() + 1]>,
) {
    let counts = [
        landings.read().count(),
        captures.read().count(),
        checks.read().count(),
        mates.read().count(),
    ];
    let due = counts
        .iter()
        .zip(&sounds.0)
        .map(|(count, sound)| (*count > 0).then(|| sound.clone()));
    let cued = cues.read().last().map(|cue| {
        sources.add(AudioSource {
            bytes: cue.0.clone(),
        })
    });
    for (sound, playing) in due.chain([cued]).zip(&mut *playing) {
        let Some(sound) = sound else { continue };
        let player = commands.spawn(AudioPlayer(sound)).id();
        // Without a sound device a player never finishes, so each one replaces the last.
        if let Some(last) = playing.replace(player) {
            commands.entity(last).despawn();
        }
    }
}

/// 16-bit mono.
fn wave_file(tones: &[Tone]) -> Vec<u8> {
    /// A tone is inaudible after this many decay times.
    const FALLS: f32 = 7.0;
    let seconds = tones
        .iter()
        .map(|tone| tone.0 + FALLS * tone.3)
        .fold(0.0, f32::max);
    let count = (seconds * SAMPLE_RATE as f32) as u32;
    let samples = (0..count).flat_map(|index| {
        let levels = tones.iter().map(|(delay, pitch, loudness, fall)| {
            let time = (index as f32 / SAMPLE_RATE as f32 - delay).max(0.0);
            loudness * (time * pitch * TAU).sin() * (-time / fall).exp()
        });
        ((levels.sum::<f32>() * f32::from(i16::MAX)) as i16).to_le_bytes()
    });
    let format = [16, 0x0001_0001, SAMPLE_RATE, 2 * SAMPLE_RATE, 0x0010_0002];
    let mut file = [b"RIFF", &(36 + 2 * count).to_le_bytes(), b"WAVE", b"fmt "]
        .map(|word| *word)
        .concat();
    file.extend(format.into_iter().flat_map(u32::to_le_bytes));
    file.extend([*b"data", (2 * count).to_le_bytes()].concat());
    file.extend(samples);
    file
}

#[cfg(test)]
mod tests {
    use bevy::audio::Decodable;

    use super::*;

    #[test]
    fn each_sound_decodes_is_audible_does_not_clip_and_ends_in_silence() {
        for (_, tones) in SOUNDS {
            let bytes = wave_file(tones).into();
            let levels: Vec<f32> = AudioSource { bytes }.decoder().map(f32::abs).collect();
            let peak = levels.iter().copied().fold(0.0, f32::max);
            assert!((0.1..0.95).contains(&peak), "{peak}");
            assert!(levels[levels.len() - 1] < 0.001);
        }
    }
}
