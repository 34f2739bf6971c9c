(** The theorems of Langford's "Tutorial on Practical Prediction Theory for Classification", for finite distributions.

    Throughout, D is the distribution of examples, s is a sample of m of them, and d is the tutorial's delta.
    Where there are n classifiers they are c 0, ..., c (n - 1), and P i is the prior weight of c i. *)

From Coq Require Import Reals List Lra.
From Exactbound Require Import Binomial Definitions.
From Exactbound Require TestSet Chernoff Occam Tightness PacBayes Compression.
Open Scope R_scope.

(** Theorem 3.3, the test set bound. *)
Theorem test_set_upper X (D : distribution (example X)) (c : classifier X) m d :
  is_distribution D -> 0 < d <= 1 ->
  chance D m (fun s => true_error D c <= upper (errors c s) m d) >= 1 - d.
Proof. intros. apply TestSet.upper_holds; easy || lra. Qed.

(** Theorem 3.8, the test set lower bound, corrected: [lower] inverts the chance of k errors or more. *)
Theorem test_set_lower X (D : distribution (example X)) (c : classifier X) m d :
  is_distribution D -> 0 < d <= 1 ->
  chance D m (fun s => lower (errors c s) m d <= true_error D c) >= 1 - d.
Proof. intros. apply TestSet.lower_holds; easy || lra. Qed.

(** Lemma 3.5, the relative entropy Chernoff bound. It leaves out p = 1, where the divergence is infinite. *)
Theorem chernoff k m p :
  (0 < m)%nat -> INR k / INR m < p < 1 ->
  cdf k m p <= exp (- INR m * kl (INR k / INR m) p).
Proof. apply Chernoff.chernoff_holds. Qed.

(** Theorem 4.1, the Occam's razor bound. *)
Theorem occam_upper X (D : distribution (example X)) n (c : nat -> classifier X) P m d :
  is_distribution D -> is_prior n P -> 0 < d <= 1 ->
  chance D m (fun s => forall i, (i < n)%nat -> true_error D (c i) <= upper (errors (c i) s) m (d * P i)) >= 1 - d.
Proof. intros. apply Occam.occam_upper_holds; easy || lra. Qed.

(** Theorem 4.3, the Occam's razor lower bound, corrected as Theorem 3.8 is. *)
Theorem occam_lower X (D : distribution (example X)) n (c : nat -> classifier X) P m d :
  is_distribution D -> is_prior n P -> 0 < d <= 1 ->
  chance D m (fun s => forall i, (i < n)%nat -> lower (errors (c i) s) m (d * P i) <= true_error D (c i)) >= 1 - d.
Proof. intros. apply Occam.occam_lower_holds; easy || lra. Qed.

(** Theorem 4.4, tightness, with strict failures. On some problem the bound of Theorem 4.1 often fails for a classifier
    with at most k errors, and also for those with the fewest errors. For a prior of mass 1, e is d. *)
Theorem occam_tightness n P k m d :
  (0 < n)%nat -> is_prior n P -> (forall i, (i < n)%nat -> 0 < P i) -> (k < m)%nat -> 0 < d <= 1 ->
  exists (D : distribution (example (list bool))) (c : nat -> classifier (list bool)),
    let fails i s := true_error D (c i) > upper (errors (c i) s) m (d * P i) in
    let best i s := forall j, (j < n)%nat -> (errors (c i) s <= errors (c j) s)%nat in
    let e := d * total n P in
    is_distribution D /\
    chance D m (fun s => exists i, (i < n)%nat /\ (errors (c i) s <= k)%nat /\ fails i s) > e - e ^ 2 /\
    chance D m (fun s => forall i, (i < n)%nat -> best i s -> fails i s) > e - e ^ 2.
Proof. apply Tightness.tightness_holds. Qed.

(** Theorem 5.1, the PAC-Bayes bound. It holds whichever of the two mean errors is the larger. *)
Theorem pac_bayes X (D : distribution (example X)) n (c : nat -> classifier X) P m d :
  is_distribution D -> is_prior n P -> (0 < m)%nat -> 0 < d <= 1 ->
  chance D m (fun s => forall Q, is_posterior n P Q ->
    let mean_train_error := total n (fun i => Q i * (INR (errors (c i) s) / INR m)) in
    let mean_true_error := total n (fun i => Q i * true_error D (c i)) in
    kl_at_most mean_train_error mean_true_error ((KL n Q P + ln ((INR m + 1) / d)) / INR m))
  >= 1 - d.
Proof. intros. apply PacBayes.pac_bayes_with; try easy. now apply PacBayes.xi_range. Qed.

(** Theorem 6.1, the sample compression bound. The learner sees the examples of a subset, and its classifier is tested
    on the n that are left out. *)
Theorem compression X (D : distribution (example X)) (learn : list (example X) -> classifier X) m d :
  is_distribution D -> (0 < m)%nat -> 0 < d <= 1 ->
  chance D m (fun s => forall marks, length marks = m ->
    let c := learn (kept marks s) in
    let n := length (left_out marks s) in
    true_error D c <= upper (errors c (left_out marks s)) n (d / (INR m * INR (choose m n))))
  >= 1 - d.
Proof. intro. now apply Compression.compression_holds. Qed.
