//! Folds loads and stores into the steps that use and make their values.
//!
//! Loading and storing leave the carry alone, so they may come between the steps of a chain.

use super::steps::{Kind, Step};

/// Moves each load that has one use down to it, and makes it an operand if it can be.
pub fn fold_loads(steps: &mut Vec<Step>, uses: &[u32]) {
    for i in (0..steps.len()).rev() {
        let load = steps[i];
        let (Kind::Move, Some(value), Some(place)) = (load.kind, load.to.val(), load.a.place())
        else {
            continue;
        };
        let wanted = |step: &Step| step.uses().any(|v| v == value);
        let stop =
            (i + 1..steps.len()).find(|&j| wanted(&steps[j]) || steps[j].blocks(load.a, false));
        let Some(j) = stop.filter(|&j| wanted(&steps[j])) else {
            continue;
        };
        let user = &mut steps[j];
        let ordered =
            place.mem.volatile && [user.a, user.b].iter().any(|other| other.place().is_some());
        let operand = [&mut user.a, &mut user.b]
            .into_iter()
            .find(|operand| **operand == load.to);
        match operand {
            Some(operand) if uses[value] == 1 && !ordered => {
                *operand = load.a;
                steps.remove(i);
            }
            _ => steps[i..j].rotate_left(1),
        }
    }
}

/// Moves each store up to where its value is made, and makes it that step's destination if it can be.
pub fn fold_stores(steps: &mut Vec<Step>, uses: &[u32]) {
    let mut i = 0;
    while let Some(&store) = steps.get(i) {
        i += 1;
        let (Kind::Move, Some(_), Some(value)) = (store.kind, store.to.place(), store.a.val())
        else {
            continue;
        };
        let needed = |step: &Step| step.defs().any(|def| store.uses().any(|v| v == def));
        let stop = (0..i - 1).rfind(|&j| needed(&steps[j]) || steps[j].blocks(store.to, true));
        let Some(j) = stop.filter(|&j| steps[j].defs().any(|def| def == value)) else {
            continue;
        };
        if uses[value] == 1 && steps[j].to == store.a {
            steps[j].to = store.to;
            i -= 1;
            steps.remove(i);
        } else {
            steps[j + 1..i].rotate_right(1);
        }
    }
}
