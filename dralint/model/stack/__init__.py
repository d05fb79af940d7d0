"""What is installed around the claims: NVIDIA's driver, its operator and its device plugin, Kueue and KAI.

Most projects install none of them, so nothing here is imported until one is found or asked for.
"""
