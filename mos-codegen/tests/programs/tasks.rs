//! Futures, `Any`, upcasts and unsized types.

use core::any::Any;
use core::cell::Cell;
use core::hint::black_box;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

struct Pause(u8);

impl Future for Pause {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        let Some(left) = self.0.checked_sub(1) else {
            return Poll::Ready(());
        };
        self.0 = left;
        context.waker().wake_by_ref();
        Poll::Pending
    }
}

async fn step(log: &Cell<u32>, id: u8) -> u8 {
    Pause(id).await;
    log.set(log.get().wrapping_mul(7) + u32::from(id));
    id * 2
}

async fn walk(log: &Cell<u32>, id: u8, steps: u8) -> u16 {
    let mut distance = 0;
    for _ in 0..steps {
        distance += u16::from(step(log, id).await);
    }
    distance
}

trait Named: Any {
    fn name(&self) -> &'static str;
}

trait Weapon: Named {
    fn damage(&self) -> u8;
}

struct Axe(u8);

impl Named for Axe {
    fn name(&self) -> &'static str {
        "axe"
    }
}

impl Weapon for Axe {
    fn damage(&self) -> u8 {
        self.0 + 2
    }
}

struct Packet<T: ?Sized> {
    kind: u8,
    body: T,
}

#[inline(never)]
fn weigh(value: &dyn Any) -> u32 {
    let number = value.downcast_ref::<u16>().map(|&n| n.into());
    number
        .or(value.downcast_ref::<Axe>().map(|axe| axe.0.into()))
        .unwrap_or(1)
}

pub fn run() -> u32 {
    let log = Cell::new(0);
    let (slow, quick) = (
        pin!(walk(&log, black_box(3), 4)),
        pin!(async { walk(&log, 1, black_box(5)).await + 100 }),
    );
    let mut tasks: [Option<Pin<&mut dyn Future<Output = u16>>>; 2] =
        black_box([Some(slow), Some(quick)]);
    let (mut context, mut hash) = (Context::from_waker(Waker::noop()), 0u32);
    while tasks.iter().any(Option::is_some) {
        for slot in &mut tasks {
            if let Some(Poll::Ready(distance)) =
                slot.as_mut().map(|task| task.as_mut().poll(&mut context))
            {
                (hash, *slot) = (hash << 8 | u32::from(distance), None);
            }
        }
    }
    let weapon: &dyn Weapon = black_box(&Axe(9));
    let named: &dyn Named = weapon;
    hash ^= black_box([named as &dyn Any, &600u16, &'x'])
        .into_iter()
        .map(weigh)
        .sum::<u32>()
        << 16;
    let packet: &Packet<[u8]> = black_box(&Packet {
        kind: 2,
        body: [5, 6, 7],
    });
    hash ^ log.get()
        ^ ((size_of_val(packet) + named.name().len()) as u32
            * u32::from(packet.kind + packet.body[2] + weapon.damage()))
}
