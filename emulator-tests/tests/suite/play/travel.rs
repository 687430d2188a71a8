//! Running and travel do what a careful player would.

use rogue_6502::script::Var;

use super::arena::Arena;

/// The stairs are above the first cell. Stepping on `u` starts an effect.
fn with_effect(rows: &[&str], effect: &str) -> Arena {
    let cloud = format!("kind cloud\n  tile floor\n  on step: set {effect}, vanish");
    Arena::new(rows, "u cloud").with(&cloud)
}

#[test]
fn travel_goes_round_what_it_would_set_off() {
    for thing in [
        "web",
        "bones",
        "loose_floor",
        "pressure_plate",
        "chest",
        "block",
    ] {
        let mut play = Arena::new(&["..t.@", "....."], &format!("t {thing}")).start();
        play.keys("<");
        assert_eq!((play.hero(), play.turns()), ((0, 0), 6), "{thing}");
        assert_eq!(play.all(thing), [(2, 0)]);
    }
}

#[test]
fn travel_finds_a_short_way_through_scattered_pillars() {
    const SIDE: usize = 40;
    for mut state in 1..=3_u32 {
        let mut rows = [[b'.'; SIDE]; SIDE];
        for cell in rows[2..SIDE - 2].as_flattened_mut() {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            if state >> 24 < 70 {
                *cell = b'#';
            }
        }
        rows[SIDE - 1][SIDE - 2..].copy_from_slice(b"p@");
        let rows = rows.each_ref().map(|row| str::from_utf8(row).unwrap());
        let mut play = Arena::new(&rows, "p map").start();
        assert_eq!(play.keys("J<").hero(), (0, 0));
        assert!(play.turns() < 100, "{}", play.turns());
    }
}

#[test]
fn travel_finds_a_way_that_leads_far_from_the_hero_first() {
    // The flood that heads for the hero forgets the way out of this hall.
    let (open, wall) = (".".repeat(50), "#".repeat(49));
    let (side, floor) = (format!("{}#.", &open[2..]), format!("{wall}."));
    let last = format!("@p{}", &open[2..]);
    let rows = [vec![&*open], vec![&*side; 30], vec![&*floor, &*last]].concat();
    let mut play = Arena::new(&rows, "p map").start();
    assert_eq!(play.keys("L<").hero(), (0, 0));
    assert_eq!(play.turns(), 49 + 32 + 49);
}

#[test]
fn travel_sets_off_only_what_it_must() {
    let rows = ["..p.#.p.m@", "....p...##"];
    let plate = "kind plate\n  tile pressure_plate\n  on step: vanish";
    let mut play = Arena::new(&rows, "p plate; m map").with(plate).start();
    assert_eq!(play.keys("J<").hero(), (0, 0));
    assert_eq!(play.all("plate"), [(2, 0), (6, 0)]);
}

#[test]
fn travel_knows_nothing_of_a_hidden_trap() {
    let trap = "kind trap\n  tile floor\n  on step: hurt 1";
    let mut play = Arena::new(&["..t.@", "....."], "t trap").with(trap).start();
    assert_eq!(play.keys("<").hero(), (2, 0));
}

#[test]
fn a_confused_hero_neither_travels_nor_runs() {
    let mut play = with_effect(&["._____", "....u@", "______"], "confusion 20").start();
    assert_eq!(play.keys("<").hero(), (4, 1));
    assert_eq!((play.keys("<GJ").hero(), play.turns()), ((4, 1), 1));
    let mut play = with_effect(&["._____", "....u@", "______"], "confusion 20").start();
    assert_eq!(play.keys("GJ").hero(), (4, 1));
}

#[test]
fn a_floating_hero_crosses_a_chasm_if_there_is_time() {
    let rows = ["..___u@"];
    for keys in ["J<", "JGJ"] {
        let mut play = with_effect(&rows, "levitation 40").start();
        assert_eq!(play.keys(keys).hero(), (0, 0));
        let mut play = with_effect(&rows, "levitation 4").start();
        assert_eq!(play.keys(keys).hero(), (5, 0));
        assert!(play.var(Var::LEVITATION) != 0 && !play.is_hurt());
    }
}

#[test]
fn travel_crosses_spikes_only_while_they_are_down() {
    let mut play = Arena::new(&["..v@"], "").start();
    assert_eq!(play.keys("<").hero(), (0, 0));
    assert!(!play.is_hurt());
    let mut play = Arena::new(&["..^@"], "").start();
    assert!(play.keys("<").shows("NO WAY"));
}

#[test]
fn even_a_floating_hero_keeps_off_a_teleporter() {
    let arena = Arena::new(&["..tu@", "#####", "t...."], "u cloud; t teleporter");
    let cloud = "kind cloud\n  tile floor\n  on step: set levitation 40";
    assert!(arena.with(cloud).start().keys("J<").shows("NO WAY"));
}

#[test]
fn a_run_does_not_begin_with_a_fall_or_a_fight() {
    for thing in ["chasm", "web", "dummy"] {
        let mut play = Arena::new(&[".t@"], &format!("t {thing}")).start();
        assert_eq!(play.keys("GJ").turns(), 0, "{thing}");
    }
}
