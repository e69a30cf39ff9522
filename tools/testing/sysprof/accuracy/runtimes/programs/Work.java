// SPDX-License-Identifier: GPL-2.0
/** main > outer > middle > leaf, through each tier of the compiler. */
public class Work {
    static int leaf(int sum) {
        for (int i = 0; i < 2000; i++)
            sum = (sum ^ i) * 33 + (sum >>> 7);
        return sum;
    }

    static int middle(int sum) {
        for (int i = 0; i < 8; i++)
            sum ^= leaf(sum + i);
        return sum;
    }

    static int outer(int sum) {
        for (int i = 0; i < 8; i++)
            sum ^= middle(sum + i);
        return sum;
    }

    public static void main(String[] args) {
        long end = System.nanoTime() + Long.parseLong(args[0]) * 1000000;

        for (int sum = 0; System.nanoTime() < end;)
            sum = outer(sum);
    }
}
