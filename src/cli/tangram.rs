//! `kibitz tangram`: the tangram exhibit, in a window, as printed lines, or learning a figure.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use clap::{Args, ValueEnum};

use super::cameras::open_source;
use super::headless;
use super::outcome::{Failure, Outcome};
use super::screen::ScreenFlags;
use super::stopping::close_on_interruption;
use super::terminal;
use kibitz_capture::{Address, Capture, FrameKind};
use kibitz_ecs::feed::{CameraFeed, FeedState, Supply, start_worker_threads};
use kibitz_ecs::settings::Settings;
use kibitz_tangram::plugin::{FigureSeen, Figures, Puzzle, PuzzlePlugin, short_demo};
use kibitz_tangram::vision::{Area, Field, Figure, Method, Odds, PIECES, Side, see};

/// How long a camera or a video is given to show all seven pieces to `--teach`.
const TEACHING_SECONDS: f64 = 5.0;

const WITHOUT_A_WINDOW: &str = "kibitz tangram --print";

#[derive(Args)]
pub(super) struct TangramFlags {
    /// A camera number, a stream, a video, a photo or a folder of photos; without one, a simulated table
    source: Option<OsString>,
    /// The part of the table to watch [default: both, and whole for --teach]
    #[arg(long, value_enum, ignore_case = true)]
    side: Option<Sides>,
    /// The table's left, top, right and bottom, as shares of the picture, like 0.1,0,0.9,1
    #[arg(long, value_name = "L,T,R,B", allow_hyphen_values = true)]
    area: Option<Area>,
    /// The line between the sides, as a share of the picture's width, like 0.48
    #[arg(long, value_name = "SHARE", allow_hyphen_values = true)]
    divide: Option<f32>,
    /// Open no window, and print side, figure and probability at each change
    #[arg(long, conflicts_with_all = ["exhibition", "monitor", "controls"])]
    print: bool,
    /// Wait for a camera or a stream that is not there yet, and never give it up
    #[arg(long, conflicts_with = "teach")]
    wait: bool,
    /// Learn the figure in the picture under this name, and print the path of its file
    #[arg(long, value_name = "NAME", value_parser = Figures::name, requires = "source")]
    #[arg(conflicts_with_all = ["exhibition", "monitor", "controls"])]
    teach: Option<String>,
    /// Keep your own figures in this folder, in place of ~/.config/kibitz/figures
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
    #[command(flatten)]
    screen: ScreenFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sides {
    Left,
    Right,
    Both,
    Whole,
}

impl TangramFlags {
    fn field(&self, settings: &Settings) -> Result<Field, Failure> {
        let usual = if self.teach.is_some() {
            Sides::Whole
        } else {
            Sides::Both
        };
        let mut field = Field::of(match self.side.unwrap_or(usual) {
            Sides::Left => &[Side::Left],
            Sides::Right => &[Side::Right],
            Sides::Both => &[Side::Left, Side::Right],
            Sides::Whole => &[Side::Whole],
        });
        // The simulated table fills its picture, wherever the real one stands.
        let kept = Some(settings.tangram)
            .filter(|_| self.source.is_some())
            .unwrap_or_default();
        field.area = self.area.unwrap_or(kept.area);
        field.divide = self.divide.or(kept.divide);
        let (left, right) = (field.area.min.x, field.area.max.x);
        let is_inside = |line: &f32| *line > left && *line < right;
        match field.divide.filter(|line| !is_inside(line)) {
            Some(line) => Err(Failure::usage(format!(
                "--divide: {line} is not on the table; give a share of the picture's width between \
                 {left} and {right}"
            ))),
            None => Ok(field),
        }
    }

    fn folder(&self) -> Option<PathBuf> {
        self.figures.clone().or_else(Figures::usual_folder)
    }

    /// A folder that was named must be there, unless a figure is about to be taught into it.
    fn figures(&self) -> Result<Figures, Failure> {
        let is_needed = self.figures.is_some() && self.teach.is_none();
        let folder = self.folder().filter(|folder| is_needed || folder.exists());
        Ok(folder
            .map(|folder| Figures::load(&folder))
            .transpose()?
            .unwrap_or_default())
    }
}

pub(super) fn run(flags: &TangramFlags, settings: Settings) -> Result<Outcome, Failure> {
    let (field, figures) = (flags.field(&settings)?, flags.figures()?);
    let waits = flags.wait || flags.screen.is_exhibition();
    let (mut supply, mut is_live) = (None, true);
    if let Some(address) = flags.source.as_ref().map(Address::new) {
        supply = Some(
            match (open_source(&address, &settings, waits)?, &flags.teach) {
                (Some(capture), Some(name)) => {
                    return teach(name, capture, &field, &figures, flags.folder());
                }
                (Some(capture), None) => {
                    is_live = capture.live_slack().is_some();
                    Supply::from(capture)
                }
                (None, _) => Supply::awaited(address, settings.camera),
            },
        );
    }
    if flags.print && !waits {
        let wait = Duration::from_secs_f32(settings.stream_wait_seconds);
        supply = supply.map(|supply| supply.giving_up_after(wait));
    }
    if flags.print {
        start_worker_threads(1);
    }
    let mut app = App::new();
    app.insert_resource(settings)
        .insert_resource(figures)
        .add_plugins(PuzzlePlugin);
    close_on_interruption(&mut app);
    if flags.print {
        print(app, supply, field)
    } else {
        show(app, supply, is_live, field, &flags.screen)
    }
}

fn teach(
    name: &str,
    capture: Capture,
    field: &Field,
    known: &Figures,
    folder: Option<PathBuf>,
) -> Result<Outcome, Failure> {
    let label = capture.label().to_owned();
    let frames = capture.take_while(|f| f.kind == FrameKind::Photo || f.at < TEACHING_SECONDS);
    let mut pieces = Vec::new();
    for frame in frames {
        let sets = see(&frame.picture, field)
            .into_iter()
            .map(|sight| sight.pieces);
        let sets: Vec<_> = sets.chain([pieces]).collect();
        if sets.iter().filter(|set| set.len() == PIECES).count() > 1 {
            return Err(Failure::usage(format!(
                "{label}: each side shows a whole set; say which with --side left or --side right"
            )));
        }
        pieces = sets.into_iter().max_by_key(Vec::len).unwrap_or_default();
        if pieces.len() == PIECES {
            break;
        }
    }
    let figure =
        Figure::taught(name, &pieces).map_err(|why| Failure::new(format!("{label}: {why}")))?;
    let folder =
        folder.ok_or_else(|| Failure::new("there is no home folder; give one with --figures"))?;
    let file = Figures::keep(&figure, &folder)?;
    let like = Odds::of(&pieces, known, Method::Combined).likeliest();
    if let Some(like) = like
        .map(|figure| &known[figure].name)
        .filter(|like| *like != name)
    {
        tracing::warn!("this looks like the {like}, so the two may be taken for each other");
    }
    terminal::print(&format!("{}\n", file.display()))?;
    Ok(Outcome::Done)
}

fn print(mut app: App, supply: Option<Supply>, field: Field) -> Result<Outcome, Failure> {
    let world = app.world_mut();
    let figures = world.resource::<Figures>().clone();
    let supply = supply.unwrap_or_else(|| short_demo(&figures));
    let table = world.spawn((Puzzle::new(field), supply.flat_out())).id();
    headless::start(&mut app);
    headless::run_until(&mut app, |world| {
        print_changes(world, table, &figures).transpose()
    })
}

/// Gives the outcome once the source has ended, or stdout has been closed.
fn print_changes(
    world: &mut World,
    table: Entity,
    figures: &Figures,
) -> Result<Option<Outcome>, Failure> {
    for seen in world.resource_mut::<Messages<FigureSeen>>().drain() {
        let name = seen.figure.map_or("none", |figure| &figures[figure].name);
        if !terminal::offer(&format!("{}\t{name}\t{:.2}\n", seen.side, seen.probability))? {
            return Ok(Some(Outcome::Done));
        }
    }
    let (puzzle, feed) = world.entity(table).components::<(&Puzzle, &CameraFeed)>();
    match &feed.state {
        FeedState::Failed(why) if puzzle.is_finished() => Err(Failure::new(why)),
        FeedState::Ended if puzzle.is_finished() => Ok(Some(Outcome::Done)),
        _ => Ok(None),
    }
}

#[cfg(feature = "display")]
fn show(
    mut app: App,
    supply: Option<Supply>,
    is_live: bool,
    field: Field,
    screen: &ScreenFlags,
) -> Result<Outcome, Failure> {
    use super::stopping::is_interrupted;
    use super::window::{add_window, require_screen, run_window};
    use kibitz_tangram::plugin::{ReturnsToDemo, demo_table};

    require_screen(WITHOUT_A_WINDOW)?;
    let world = app.world_mut();
    if let Some(supply) = supply {
        let mut table = world.spawn((Puzzle::new(field), supply));
        // Whoever opens a photo or a video in a window means to look at it.
        if is_live || screen.is_exhibition() {
            table.insert(ReturnsToDemo::default());
        }
    } else {
        let (mut puzzle, supply) = demo_table(world.resource::<Figures>());
        puzzle.field = field;
        world.spawn((puzzle, supply));
    }
    if let Some(kiosk) = screen.kiosk() {
        app.insert_resource(kiosk);
    }
    add_window(
        &mut app,
        kibitz_tangram::ui::PlayroomPlugins,
        WITHOUT_A_WINDOW,
    )?;
    let quit = |mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
    app.add_systems(Update, quit.run_if(is_interrupted));
    run_window(app, WITHOUT_A_WINDOW).map(|()| Outcome::Done)
}

#[cfg(not(feature = "display"))]
fn show(_: App, _: Option<Supply>, _: bool, _: Field, _: &ScreenFlags) -> Result<Outcome, Failure> {
    Err(Failure::no_window(WITHOUT_A_WINDOW))
}
