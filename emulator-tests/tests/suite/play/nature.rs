//! Fire, gas, water and doors.

use rogue_6502::script::Var;

use super::arena::{Arena, Play};

const LEGEND: &str = "g grass; r reeds; V vent; t dummy";

/// The hero throws a torch to the right.
fn kindled(rows: &[&str], legend: &str) -> Play {
    let arena = Arena::new(rows, &format!("{LEGEND}; {legend}"));
    let mut play = arena.carrying("torch").start();
    play.throw("torch", "L");
    play
}

#[test]
fn fire_runs_through_grass_reeds_webs_and_doors_and_stops_at_water() {
    let mut play = kindled(&["@...ggrwg+g~g"], "");
    play.wait(24);
    assert_eq!((play.cells_of("grass"), play.ground(12, 0)), (1, "grass"));
    assert_eq!(play.cells_of("reeds") + play.cells_of("flames"), 0);
    assert_eq!((play.all("web"), play.all("door")), (vec![], vec![]));
}

#[test]
fn a_burning_field_takes_one_id() {
    let mut play = kindled(&["@...gggg", "####gggg", "####gggg"], "");
    let free = play.free_ids();
    assert!(play.wait(3).cells_of("flames") > 3);
    assert_eq!(play.free_ids(), free);
}

#[test]
fn fire_hurts_monsters_sets_off_bombs_and_consumes_what_is_flammable() {
    let rows = ["@...gggT", "####F#b#"];
    let mut play = kindled(&rows, "T dummy on grass; F fungus");
    assert_eq!(play.wait(2).all("fungus"), []);
    assert!(play.wait(8).wounds("dummy") > 30);
    assert_eq!(play.all("bomb"), []);
}

#[test]
fn a_strangler_and_a_tome_burn_from_the_next_cell() {
    for monster in ["strangler", "tome"] {
        let play = kindled(&["@...gm"], &format!("m {monster}"));
        assert_eq!(play.all(monster), [], "{monster}");
    }
}

#[test]
fn the_hero_catches_fire_and_water_puts_it_out() {
    let mut play = kindled(&["@g#", "~##"], "");
    assert!(play.keys("L").shows("BURNING"));
    assert!(play.keys("J").shows("YOU LOSE 2 TO FIRE"));
    assert!(play.keys("K").shows("PUTS YOU OUT") && !play.shows("BURNING"));
}

#[test]
fn holy_water_turns_flames_to_a_pool() {
    let mut play = Arena::new(&["@.."], "")
        .carrying("torch holy_water")
        .start();
    assert_eq!(play.throw("torch", "L").ground(2, 0), "flames");
    assert_eq!(play.throw("holy_water", "L").ground(2, 0), "floor_e");
}

#[test]
fn gas_drifts_poisons_and_clears() {
    let rows = ["@..t...", ".......", "......."];
    let mut play = Arena::new(&rows, LEGEND).carrying("venom_potion").start();
    play.throw("venom_potion", "L").keys("LL");
    assert!(play.wounds("dummy") > 0 && play.shows("POISONED"));
    play.until("     ", |play| play.cells_of("poison_gas") == 0);
}

#[test]
fn a_vent_leaks_gas_that_confuses() {
    let mut play = Arena::new(&["@V"], LEGEND).start();
    play.until("  ", |play| play.var(Var::CONFUSION) > 0);
}

#[test]
fn swamp_gas_sends_a_monster_reeling_and_burns() {
    let arena = Arena::new(&["@_..p.", "#_...."], "p partner");
    let mut play = arena.carrying("marsh_potion wand_of_fire").start();
    assert!(play.throw("marsh_potion", "L").is("partner", "reeling"));
    assert_eq!(
        play.aim("wand_of_fire", "L").wait(2).cells_of("swamp_gas"),
        0
    );
}

#[test]
fn a_barred_door_holds_a_monster_for_six_turns() {
    let mut play = Arena::new(&["@d..p"], "d door_open; p partner state hunting").start();
    assert_eq!(play.keys("BL").wait(7).top(1, 0), "door");
    assert_eq!(play.wait(1).top(1, 0), "door_open");
}

#[test]
fn water_hurts_what_is_fiery() {
    for monster in ["wisp", "salamander", "drake"] {
        let legend = format!("m {monster} state stunned on floor_e");
        let mut play = Arena::new(&["@.m"], &legend).start();
        assert_eq!(play.wait(1).wounds(monster), 6, "{monster}");
    }
}

#[test]
fn the_drake_does_not_drown_out_of_sight() {
    let mut play = Arena::new(&["@#m"], "m drake state stunned on floor_e").start();
    assert_eq!(play.wait(3).wounds("drake"), 0);
    assert!(!play.has_shown("HISSES"));
}

#[test]
fn a_wisp_lights_grass_and_a_salamander_leaves_flames() {
    for (monster, row) in [("wisp", "@..ggm"), ("salamander", "@....m")] {
        let mut play = Arena::new(&[row], &format!("g grass; m {monster} state hunting")).start();
        assert!(play.wait(3).cells_of("flames") > 0, "{monster}");
        assert_eq!(play.wounds(monster), 0);
    }
}

#[test]
fn an_undine_leaves_water_mends_in_it_and_puts_out_fire() {
    let mut play = Arena::new(&["@..m"], "m undine state hunting").start();
    assert_eq!(play.wait(2).cells_of("floor_e"), 2);
    let play = kindled(&["@...gm"], "m undine state stunned");
    assert_eq!(play.ground(4, 0), "floor_e");
    let arena = Arena::new(&["@m"], "m undine state hunting on floor_e");
    let mut play = arena.with("kind undine\n  health 9").start();
    assert_eq!(play.wait(1).health("undine"), 13);
}

#[test]
fn a_troll_does_not_heal_in_fire() {
    let play = kindled(&["@_m"], "m troll state stunned");
    assert_eq!(play.wounds("troll"), 6);
}
