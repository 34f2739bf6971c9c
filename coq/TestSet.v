(** The error count is binomial, which gives the test set bounds (Theorems 3.3 and 3.8). *)

From Coq Require Import Reals List Lra Lia.
From Exactbound Require Import Binomial Definitions Sampling.
Open Scope R_scope.

Definition opposite {X} (c : classifier X) : classifier X := fun x => negb (c x).

Lemma errors_cons {X} (c : classifier X) z s : errors c (z :: s) = if wrong c z then S (errors c s) else errors c s.
Proof. unfold errors. simpl. now destruct (wrong c z). Qed.

Lemma wrong_opposite {X} (c : classifier X) z : wrong (opposite c) z = negb (wrong c z).
Proof. unfold wrong, opposite. now destruct (c (fst z)), (snd z). Qed.

Lemma errors_opposite {X} (c : classifier X) s : (errors c s + errors (opposite c) s = length s)%nat.
Proof. induction s as [| z s]; [easy |]. rewrite !errors_cons, wrong_opposite. destruct (wrong c z); simpl; lia. Qed.

Lemma errors_at_most {X} (c : classifier X) s : (errors c s <= length s)%nat.
Proof. pose (errors_opposite c s). lia. Qed.

Section TestSet.
  Context {X : Type} (D : distribution (example X)) (HD : is_distribution D).

  Lemma true_error_range c : 0 <= true_error D c <= 1.
  Proof.
    rewrite <- (expect_const D HD 0), <- (expect_const D HD 1).
    split; apply (expect_le D HD); intro z; destruct (wrong c z); lra.
  Qed.

  Lemma expect_wrong c a b :
    expect D (fun z => if wrong c z then a else b) = true_error D c * a + (1 - true_error D c) * b.
  Proof.
    rewrite (expect_eq D _ (fun z => (a - b) * (if wrong c z then 1 else 0) + b)).
    - rewrite expect_plus, expect_scale, expect_const by easy. unfold true_error. ring.
    - intro z. destruct (wrong c z); ring.
  Qed.

  Lemma true_error_opposite c : true_error D (opposite c) = 1 - true_error D c.
  Proof.
    transitivity (expect D (fun z => if wrong c z then 0 else 1)); [| rewrite expect_wrong; ring].
    apply expect_eq. intro z. rewrite wrong_opposite. now destruct (wrong c z).
  Qed.

  Lemma first_draw c m (E : nat -> Prop) :
    chance D (S m) (fun s => E (errors c s)) =
    true_error D c * chance D m (fun s => E (S (errors c s)))
    + (1 - true_error D c) * chance D m (fun s => E (errors c s)).
  Proof.
    rewrite <- expect_wrong. apply expect_eq. intro z.
    destruct (wrong c z) eqn:W; apply sample_eq; intros; now rewrite errors_cons, W.
  Qed.

  Lemma errors_pmf c m : forall k, chance D m (fun s => errors c s = k) = pmf k m (true_error D c).
  Proof.
    induction m; intro k.
    - unfold chance, errors. simpl. by_events; [subst; now rewrite pmf_0 | now rewrite pmf_beyond by lia].
    - rewrite (first_draw c m (fun j => j = k)), IHm. destruct k.
      + rewrite chance_never, !pmf_0 by easy. simpl. ring.
      + rewrite pmf_step, <- (IHm k). do 2 f_equal. apply (chance_eq D HD). lia.
  Qed.

  Lemma errors_cdf c m k : chance D m (fun s => (errors c s <= k)%nat) = cdf k m (true_error D c).
  Proof.
    induction k.
    - unfold cdf. simpl. rewrite <- errors_pmf. apply (chance_eq D HD). lia.
    - rewrite cdf_next, <- IHk, <- errors_pmf. unfold chance. rewrite <- sample_plus.
      apply sample_eq. intros. by_events; lia || lra.
  Qed.

  (** This is the tail that [lower] inverts. *)
  Lemma errors_at_least c m k :
    (k <= m)%nat -> chance D m (fun s => (k <= errors c s)%nat) = cdf (m - k) m (1 - true_error D c).
  Proof.
    intro. rewrite <- true_error_opposite, <- errors_cdf. apply (chance_eq D HD).
    intros s ?. pose (errors_opposite c s). lia.
  Qed.

  Lemma errors_mean c m f :
    expect_sample D m (fun s => f (errors c s)) = total (S m) (fun k => f k * pmf k m (true_error D c)).
  Proof.
    rewrite (sample_eq D m _ (fun s => total (S m) (fun k => f k * indicator (errors c s = k)))).
    - rewrite sample_sum by easy. apply sum_eq. intros. now rewrite sample_scale, <- errors_pmf.
    - intros s ?. pose (errors_at_most c s). now rewrite total_indicator by lia.
  Qed.

  (** The counts whose tail is below d lie under the largest of them, so together they have a chance below d. *)
  Lemma small_tail c m d : 0 <= d -> chance D m (fun s => cdf (errors c s) m (true_error D c) < d) <= d.
  Proof.
    intro Hd. set (small k := cdf k m (true_error D c) < d).
    assert (H : forall k, chance D m (fun s => (errors c s < k)%nat /\ small (errors c s)) <= d).
    { induction k; [rewrite chance_never by (easy || lia); lra |].
      destruct (Rlt_dec (cdf k m (true_error D c)) d) as [Hk | Hk].
      - rewrite <- errors_cdf in Hk. eapply Rle_trans; [| left; exact Hk]. apply (chance_le D HD). lia.
      - eapply Rle_trans; [| exact IHk]. apply (chance_le D HD). intros s _ []. split; [| easy].
        assert (errors c s <> k) by (intros <-; auto). lia. }
    eapply Rle_trans; [| exact (H (S m))]. apply (chance_le D HD).
    intros s ? ?. pose (errors_at_most c s). split; [lia | easy].
  Qed.

  Lemma upper_holds c m d : 0 <= d -> chance D m (fun s => true_error D c <= upper (errors c s) m d) >= 1 - d.
  Proof.
    intro Hd. apply (chance_weaken D HD m (fun s => ~ cdf (errors c s) m (true_error D c) < d)).
    - rewrite chance_not by easy. pose (small_tail c m d Hd). lra.
    - intros. apply upper_at_least; [apply true_error_range | lra].
  Qed.

  Lemma lower_holds c m d : 0 <= d -> chance D m (fun s => lower (errors c s) m d <= true_error D c) >= 1 - d.
  Proof.
    intro Hd. apply (chance_weaken D HD _ _ _ _ (upper_holds (opposite c) m d Hd)). intros s Hs.
    pose (errors_opposite c s). replace (errors (opposite c) s) with (m - errors c s)%nat by lia.
    rewrite true_error_opposite. unfold lower. lra.
  Qed.
End TestSet.
