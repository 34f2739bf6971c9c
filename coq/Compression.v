(** The sample compression bound (Theorem 6.1): a test set bound for each subset, joined by the union bound. *)

From Coq Require Import Reals List Lra Lia.
From Exactbound Require Import Binomial Definitions Sampling TestSet.
Import ListNotations.
Open Scope R_scope.

(** * Counting subsets *)

Fixpoint subsets (m : nat) : list (list bool) :=
  match m with
  | O => [[]]
  | S m => map (cons true) (subsets m) ++ map (cons false) (subsets m)
  end.

Definition size (marks : list bool) : nat := length (filter (fun b => b) marks).

Definition size_left (marks : list bool) : nat := size (map negb marks).

Lemma subsets_all m : forall marks, In marks (subsets m) <-> length marks = m.
Proof.
  induction m; intro marks; simpl.
  - destruct marks; simpl; intuition easy.
  - rewrite in_app_iff, !in_map_iff. split.
    + intros [(rest & <- & <-%IHm) | (rest & <- & <-%IHm)]; easy.
    + destruct marks as [| [] rest]; [easy | left | right]; exists rest; rewrite IHm; auto.
Qed.

Lemma sizes_add marks : (size marks + size_left marks = length marks)%nat.
Proof. unfold size_left, size. induction marks as [| [] marks]; simpl; lia. Qed.

Lemma kept_length {A} marks : forall s : list A, length s = length marks -> length (kept marks s) = size marks.
Proof. unfold size. induction marks as [| [] marks]; intros [| z s] H; simpl; auto; easy. Qed.

Lemma subsets_by_size m : forall f,
  sum (subsets m) (fun marks => f (size_left marks)) = total (S m) (fun n => INR (choose m n) * f n).
Proof.
  induction m; intro f; [unfold size_left, size; simpl; ring |].
  cbn [subsets]. rewrite sum_app, !sum_map.
  change (sum (subsets m) (fun marks => f (size_left marks)) + sum (subsets m) (fun marks => f (S (size_left marks)))
          = total (S (S m)) (fun n => INR (choose (S m) n) * f n)).
  rewrite IHm, (IHm (fun n => f (S n))), (total_first (S m)). cbn [choose].
  rewrite (sum_eq _ (fun n => INR (choose m n + choose m (S n)) * f (S n))
                    (fun n => INR (choose m n) * f (S n) + INR (choose m (S n)) * f (S n)))
    by (intros; rewrite plus_INR; ring).
  rewrite sum_plus, (total_first m (fun n => INR (choose m n) * f n)), choose_0.
  rewrite (total_last m (fun n => INR (choose m (S n)) * f (S n))), (choose_beyond m (S m)) by lia. simpl INR. ring.
Qed.

(** The level that a subset uses up. One that leaves nothing out has the bound 1, so it uses none. *)
Definition cost (m : nat) (d : R) (n : nat) : R :=
  match n with
  | O => 0
  | _ => d / (INR m * INR (choose m n))
  end.

Lemma costs_add_up m d : (0 < m)%nat -> sum (subsets m) (fun marks => cost m d (size_left marks)) = d.
Proof.
  intros ?%lt_0_INR. rewrite subsets_by_size, total_first, (sum_eq _ _ (fun _ => d / INR m)).
  - rewrite sum_const, seq_length. simpl. field. lra.
  - intros n Hn%below. pose proof (lt_0_INR _ (choose_pos m (S n) Hn)). unfold cost. field. lra.
Qed.

(** * The bound *)

Section Compression.
  Context {X : Type} (D : distribution (example X)) (HD : is_distribution D).

  (** The examples kept and those left out are two independent samples. *)
  Lemma split_sample marks : forall f,
    expect_sample D (length marks) (fun s => f (kept marks s) (left_out marks s)) =
    expect_sample D (size marks) (fun train => expect_sample D (size_left marks) (f train)).
  Proof.
    unfold left_out, size_left, size. induction marks as [| [] marks]; intro f; simpl; [easy | |].
    - apply expect_eq. intro z. apply (IHmarks (fun train => f (z :: train))).
    - rewrite sample_swap by easy. apply expect_eq. intro z. apply (IHmarks (fun train test => f train (z :: test))).
  Qed.

  Lemma one_subset (learn : list (example X) -> classifier X) marks d :
    0 <= d ->
    chance D (length marks) (fun s =>
      let c := learn (kept marks s) in true_error D c <= upper (errors c (left_out marks s)) (size_left marks) d)
    >= 1 - d.
  Proof.
    intro Hd. unfold chance. cbv zeta.
    rewrite (split_sample marks (fun train test =>
      indicator (true_error D (learn train) <= upper (errors (learn train) test) (size_left marks) d))).
    rewrite <- (sample_const D HD (size marks) (1 - d)). apply Rle_ge, (sample_le D HD).
    intros train _. now apply Rge_le, upper_holds.
  Qed.

  Lemma compression_holds (learn : list (example X) -> classifier X) m d :
    (0 < m)%nat -> 0 < d <= 1 ->
    chance D m (fun s => forall marks, length marks = m ->
      let c := learn (kept marks s) in
      let n := length (left_out marks s) in
      true_error D c <= upper (errors c (left_out marks s)) n (d / (INR m * INR (choose m n))))
    >= 1 - d.
  Proof.
    intros Hm Hd. set (level n := d / (INR m * INR (choose m n))).
    set (holds marks s := let c := learn (kept marks s) in
      true_error D c <= upper (errors c (left_out marks s)) (size_left marks) (level (size_left marks))).
    apply (chance_weaken D HD m (fun s => forall marks, In marks (subsets m) -> holds marks s)).
    - rewrite <- (costs_add_up m d Hm). apply (union_bound D HD). intros marks Hlength%subsets_all.
      pose proof (sizes_add marks). assert (1 <= INR m) by now apply (le_INR 1).
      destruct (Nat.eq_0_gt_0_cases (size_left marks)) as [Hn | Hn].
      + rewrite Hn, (chance_always D HD); [simpl; lra |]. intros s _. unfold holds, level. rewrite Hn.
        apply upper_at_least; [now apply true_error_range |]. rewrite cdf_all, choose_0 by lia.
        assert (d / (INR m * INR 1) * INR m = d) by (simpl; field; lra). nra.
      + replace (cost m d (size_left marks)) with (level (size_left marks)) by now destruct (size_left marks).
        rewrite <- Hlength. apply one_subset. left. apply Rdiv_lt_0_compat; [easy |].
        apply Rmult_lt_0_compat; [lra | apply lt_0_INR, choose_pos; lia].
    - intros s Hs H marks Hlength. cbv zeta.
      replace (length (left_out marks s)) with (size_left marks); [now apply H, subsets_all |].
      symmetry. apply kept_length. rewrite map_length. congruence.
  Qed.
End Compression.
