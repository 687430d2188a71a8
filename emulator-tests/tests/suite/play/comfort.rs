use super::arena::Arena;

#[test]
fn running_follows_a_corridor_and_stops_at_a_fork() {
    let rows = ["@....###", "####.###", "####....", "######.#"];
    assert_eq!(Arena::new(&rows, "").start().keys("GL").hero(), (6, 2));
}

#[test]
fn running_stops_short_of_a_pit_and_at_the_sight_of_a_monster() {
    assert_eq!(
        Arena::new(&["@....O."], "").start().keys("GL").hero(),
        (4, 0)
    );
    let mut play = Arena::new(&["@...........m"], "m fungus").start();
    assert_eq!(play.keys("GL").distance("fungus"), 6);
}

#[test]
fn resting_heals_fully() {
    let mut play = Arena::new(&["@O"], "").start();
    assert!(!play.keys("LLJR").is_hurt());
}

#[test]
fn resting_stops_when_a_monster_comes() {
    let mut play = Arena::new(&["&@............m"], "m guard state hunting").start();
    play.keys("JJJR");
    assert!(play.is_hurt());
    assert_eq!(play.distance("guard"), 6);
}

#[test]
fn travel_finds_known_stairs_round_pits_and_takes_them_when_asked_again() {
    let mut play = Arena::new(&[".O@", "..."], "").start();
    assert_eq!(play.keys("<").hero(), (0, 0));
    assert!(!play.is_hurt());
    assert_eq!(play.keys("<").status().floor, 2);
    assert_eq!(play.keys(">").status().floor, 1);
}

#[test]
fn travel_needs_known_stairs() {
    let mut play = Arena::new(&["..+.@"], "").start();
    assert!(play.keys("<").shows("NO WAY"));
    assert_eq!(play.hero(), (4, 0));
}

#[test]
fn travel_stops_at_the_sight_of_a_monster() {
    let rows = ["...........p@", "#m###########"];
    let mut play = Arena::new(&rows, "p map; m fungus").start();
    let (x, _) = play.keys("J<").hero();
    assert!((2..11).contains(&x), "stopped at {x}");
}

#[test]
fn looking_names_cells_and_takes_no_time() {
    let mut play = Arena::new(&["@km#."], "m fungus").start();
    assert!(play.keys("XL").shows("YOU SEE: IRON KEY"));
    assert!(play.keys("L").shows("PUFFBALL  HEALTH 8"));
    assert!(play.keys("LL").shows("NOT SEEN"));
    assert_eq!(play.keys("\x1b").turns(), 0);
}

#[test]
fn recent_messages_can_be_read_again() {
    let mut play = Arena::new(&["@km."], "").start();
    assert!(!play.keys("LLL").shows("YOU TAKE"));
    assert!(
        play.keys("P")
            .shows("YOU TAKE THE MEAT.\nYOU TAKE THE IRON KEY.")
    );
}

#[test]
fn the_sound_key_silences_effects_and_tunes() {
    let mut play = Arena::new(&["@kmh"], "").start();
    let notes = play.notes().len();
    assert!(play.keys("L").notes().len() > notes);
    let notes = play.keys("V").notes().len();
    assert_eq!(play.keys("LJJI").status().floor, 2);
    assert_eq!(play.notes().len(), notes);
    assert!(play.keys(">VLLL").notes().len() > notes);
}

#[test]
fn help_lists_the_commands_and_the_typed_seed() {
    let mut play = Arena::new(&["@."], "").seed(4_000_000_123).start();
    assert!(play.keys("?").shows("SEED 4000000123"));
    assert!(play.shows("REST UNTIL HEALED"));
    assert_eq!(play.keys(" L").hero(), (1, 0));
}

#[test]
fn arrows_and_lower_case_move_too() {
    let mut play = Arena::new(&["@...", "...."], "").start();
    assert_eq!(play.keys("\x15\x15l\x08k").hero(), (2, 1));
}
