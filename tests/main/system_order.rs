//! The order of the systems in an app that has every plugin.

use std::net::TcpListener;
use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::WinitPlugin;
use kibitz::broadcast::Broadcast;
use kibitz::settings::Settings;
use kibitz::table::KibitzPlugins;
use kibitz::ui::WindowPlugins;
use kibitz_hall::hall::HallPlugin;
use kibitz_hall::phone::PhonePlugin;
use kibitz_shell::Kiosk;

/// Tables, a hall, a broadcast that also publishes and subscribes, the window and the exhibition.
fn whole_app(broker: &TcpListener) -> App {
    let broker = format!("mqtt://{}", broker.local_addr().unwrap());
    let broadcast = Broadcast::new(&Settings::default().broadcast)
        .delayed(Duration::from_secs(1))
        .with_pictures()
        .serving("127.0.0.1:0")
        .and_then(|broadcast| broadcast.publishing(&broker)?.subscribing(&broker));
    let mut app = App::new();
    app.insert_resource(Kiosk::default()).add_plugins((
        KibitzPlugins,
        HallPlugin,
        PhonePlugin::default(),
    ));
    broadcast.unwrap().install(&mut app).unwrap();
    app.add_plugins(WindowPlugins.build().disable::<WinitPlugin>());
    app.finish();
    app
}

#[test]
fn no_two_systems_of_the_whole_app_have_an_ambiguous_order() {
    let broker = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut app = whole_app(&broker);
    let world = app.world_mut();
    let schedules = world.resource::<Schedules>().iter();
    let labels = Vec::from_iter(schedules.map(|(_, schedule)| schedule.label()));
    let (mut names, mut ambiguities) = (Vec::new(), Vec::new());
    for label in labels {
        world.schedule_scope(label, |world, schedule| {
            schedule.initialize(world).unwrap();
            let name = |key| {
                let mut systems = schedule.systems().unwrap();
                let (_, system) = systems.find(|system| system.0 == key).unwrap();
                system.name().to_string()
            };
            names.extend(schedule.systems().unwrap().map(|(key, _)| name(key)));
            for (first, second, data) in schedule.graph().conflicting_systems().iter() {
                let pair = [name(*first), name(*second)];
                // Bevy leaves the order of many of its own systems open.
                if pair.iter().all(|name| name.starts_with("kibitz")) {
                    let data = data
                        .iter()
                        .filter_map(|id| world.components().get_name(*id));
                    let data = Vec::from_iter(data.map(|name| name.shortname().to_string()));
                    ambiguities.push(format!("{label:?}: {} on {data:?}", pair.join(" and ")));
                }
            }
        });
    }
    for module in [
        "kibitz_ecs::table",
        "kibitz_hall::hall",
        "kibitz_hall::broadcast::mqtt",
        "kibitz_hall::phone",
        "kibitz_board",
        "kibitz_shell::kiosk",
        "kibitz::ui::layout",
        "kibitz::ui::exhibition",
    ] {
        assert!(
            names.iter().any(|name| name.starts_with(module)),
            "no system of {module}"
        );
    }
    assert!(ambiguities.is_empty(), "{}", ambiguities.join("\n"));
}
