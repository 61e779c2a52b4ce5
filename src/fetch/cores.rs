//! Work for the processor, kept off the threads that wait for the network.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tokio::sync::oneshot;

/// Runs `work` on the pool that has a thread for each core. A panic gives `None`, so one bad input stops no batch.
pub async fn on_cores<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = oneshot::channel();
    rayon::spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)).ok())));
    receiver.await.ok().flatten()
}
