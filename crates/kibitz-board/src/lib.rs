//! The animated board, in 3D and in 2D. It never changes a game.
//!
//! [`BoardPlugins`] shows a table's position in any Bevy app, a [`MoveAnimation`] changes how the
//! pieces travel, and a [`Film`] draws positions and replays with no window.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod aim;
mod announcements;
mod badges;
mod film;
mod flat;
mod geometry;
mod lettering;
mod markup;
mod motion;
mod painter;
mod patches;
mod picking;
mod requests;
mod script;
mod set;
mod show;
mod shown;
mod sounds;
mod stage;
mod view;

pub mod prelude {
    //! What an animation or an effect needs, to go with Bevy's prelude.

    /// White or Black. Bevy's prelude has another `Color`.
    pub use shakmaty::Color as Side;
    pub use shakmaty::{self, CastlingSide, Piece, Position, Role, Square};

    pub use crate::{
        AddMoveAnimation, AddScriptStep, BoardAnchor, BoardPlugins, BoardSet, EndingShown, Figure,
        Film, Journey, KeepDrawing, KingChecked, KingMated, MoveAnimation, MoveFacts, MoveKind,
        Pen, PieceCaptured, PieceLanded, Script, ScriptPlayer, Shot, ShowsTable, Step, centre,
    };
}

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;

pub use announcements::{EndingShown, KingChecked, KingMated};
pub use film::Kind as FilmKind;
pub use film::{Film, FilmError};
pub use flat::Diagram;
pub use flat::paint_piece;
pub use geometry::centre;
pub(crate) use kibitz_shell::Quality;
pub use markup::{Arrow, DrawOnBoard, Mark, Pen};
pub use motion::{
    AddMoveAnimation, Figure, Ghost, Journey, MotionPlugin, MoveAnimation, MoveFacts, MoveKind,
    PieceCaptured, PieceLanded, ShowGhost,
};
pub use painter::BoardPainter;
pub use picking::{HoldPiece, Picker};
pub use requests::KeepDrawing;
pub use script::{AddScriptStep, Script, ScriptPlayer, Step};
pub use set::{BoardAnchor, ChessSetPlugin, ShowsTable};
pub use show::Treatment;
pub use shown::ShownTable;
pub use shown::Sketch;
pub use sounds::SoundPlugin;
pub use stage::{BoardPicture, StagePlugin};
pub use view::Viewing;
pub use view::{ChangeView, Shot, StageName};

/// The board, its pieces, its stage and its sounds. Add it after Bevy's `DefaultPlugins`.
///
/// The stage draws into the [`BoardPicture`]. An app with a camera and lights of its own leaves the
/// stage out, and spawns a [`BoardAnchor`] where the board is to stand:
///
/// ```no_run
/// # mod kibitz { pub use kibitz_board as scene; pub use kibitz_ecs::table; }
/// use bevy::prelude::*;
/// use kibitz::scene::{BoardAnchor, BoardPlugins, StagePlugin};
/// use kibitz::table::{KibitzPlugins, Table};
///
/// fn set_up(mut commands: Commands) {
///     commands.spawn((BoardAnchor, Table { board: 1 }));
///     let place = Transform::from_xyz(0.0, 10.0, 11.0).looking_at(Vec3::ZERO, Vec3::Y);
///     commands.spawn((Camera3d::default(), DirectionalLight::default(), place));
/// }
///
/// App::new()
///     .add_plugins((KibitzPlugins, DefaultPlugins))
///     .add_plugins(BoardPlugins.build().disable::<StagePlugin>())
///     .add_systems(Startup, set_up)
///     .run();
/// ```
pub struct BoardPlugins;

impl PluginGroup for BoardPlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(MotionPlugin)
            .add(ChessSetPlugin)
            .add(StagePlugin::default())
            .add(SoundPlugin)
    }
}

/// The steps of the board's work, chained in this order within
/// [`KibitzSet::Present`](kibitz_ecs::table::KibitzSet::Present).
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoardSet {
    /// Requests are taken, and the position, the marks and the camera's aim are chosen.
    Choose,
    /// The camera and the lamps take their places.
    Stage,
    /// Each [`Figure`] moves on, and messages such as [`PieceLanded`] and [`KingMated`] are sent.
    Move,
    /// Meshes and sounds follow the figures. An effect belongs here.
    Dress,
}
